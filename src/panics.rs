//! Some libraries panic where they should return an error: on a full disk, or a lost device.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

thread_local! {
    static IS_EXPECTED: Cell<bool> = const { Cell::new(false) };
}

/// Returns the message of a panic in `work`, and keeps it off the terminal. Whatever `work` was
/// changing must not be used again.
pub(crate) fn catch_quietly<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_EXPECTED.get() {
                usual(panic);
            }
        }));
    });
    let was_expected = IS_EXPECTED.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    IS_EXPECTED.set(was_expected);
    outcome.map_err(|panic| match panic.downcast::<String>() {
        Ok(message) => *message,
        Err(panic) => panic.downcast_ref::<&str>().unwrap_or(&"no cause was given").to_string(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_its_message() {
        let number = std::hint::black_box(7);
        assert_eq!(catch_quietly(|| number), Ok(7));
        assert_eq!(catch_quietly(|| panic!("plain")), Err::<(), _>("plain".to_owned()));
        assert_eq!(catch_quietly(|| panic!("with {number}")), Err::<(), _>("with 7".to_owned()));
        assert!(!IS_EXPECTED.get());
    }
}
