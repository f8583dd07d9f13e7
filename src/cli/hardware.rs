//! What a run plays on: the threads, the CPU's instructions, and perhaps a graphics card.

use super::arguments::{BackendChoice, Machine};
use super::overview::plural;
use crate::config::{Complaint, InputError};
use crate::engine::{Adapter, Backend, Demand, Gpu, Plan, Shader, Shard, Study, Variant};

/// Unasked, a card is opened only for this many times the usual work: a second of one core or so.
const WORTH_A_CARD: u64 = 10;

pub(super) struct Hardware {
    pub cpu: Backend,
    pub gpu: Option<Gpu>,
    /// `None` where the command line has no say.
    choice: Option<BackendChoice>,
    /// Spreads the shards on one machine over its cards.
    turn: u32,
}

impl Hardware {
    /// The fastest instructions, on rayon's current pool.
    pub fn cpu_only() -> Self {
        Self { cpu: Backend::fastest(), gpu: None, choice: None, turn: 0 }
    }

    /// Starts the threads, and opens the back end that was asked for.
    pub fn start(machine: &Machine, shard: Option<Shard>) -> Result<Self, InputError> {
        let turn = shard.map_or(0, |shard| shard.index);
        let mut hardware = Self { choice: Some(machine.backend), turn, ..Self::cpu_only() };
        match machine.backend {
            BackendChoice::Auto => {}
            BackendChoice::Scalar => hardware.cpu = Backend::SCALAR,
            BackendChoice::Avx2 => hardware.cpu = instructions("avx2")?,
            BackendChoice::Avx512 => hardware.cpu = instructions("avx512")?,
            BackendChoice::Gpu => hardware.gpu = Some(any_adapter(turn)?),
        }
        // With 0, rayon takes one thread for each core that the process may use.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(machine.threads.unwrap_or(0).into());
        pool.build_global().map_err(|error| {
            Complaint::new(format!("cannot start the threads: {error}"))
                .help("try fewer --threads")
                .nowhere()
        })?;
        Ok(hardware)
    }

    /// Left to itself, simrun takes a discrete card if one opens.
    pub fn seek_card(&mut self) {
        if self.choice == Some(BackendChoice::Auto) {
            self.gpu = Gpu::open(Demand::DiscreteCard, self.turn).ok();
        }
    }

    /// The same, but only for a plan that has enough work for a card.
    pub fn seek_card_for<S: Study>(&mut self, plan: &Plan<S>) {
        let is_worth_it = |variant: &Variant<S>| {
            variant.limits.work / WORTH_A_CARD >= S::DEFAULT_WORK
                && Shader::<S>::of(&variant.settings).is_some()
        };
        if plan.variants.iter().any(is_worth_it) {
            self.seek_card();
        }
    }

    /// Keeps only what the plan has code for. Returns a warning if that is less than was asked.
    pub fn fit<S: Study>(&mut self, plan: &Plan<S>) -> Option<String> {
        if !plan.variants.iter().any(|variant| S::is_vectorized(&variant.settings)) {
            self.cpu = Backend::SCALAR;
        }
        let simulated = plan.variants.iter().filter(|variant| variant.limits.work > 0);
        let (on_gpu, on_cpu): (Vec<_>, Vec<_>) =
            simulated.partition(|variant| Shader::<S>::of(&variant.settings).is_some());
        if on_gpu.is_empty() {
            self.gpu = None;
        }
        let warning = match S::SHADER.and_then(|shader| shader.except) {
            Some((which, _)) => {
                format!(
                    "no shader plays {which}: running {} on the CPU",
                    plural(on_cpu.len(), "variant")
                )
            }
            None => format!("the `{}` study has no shader, so it is running on the CPU", S::NAME),
        };
        (self.choice == Some(BackendChoice::Gpu) && !on_cpu.is_empty()).then_some(warning)
    }

    /// The card, unless the CPU has had to take over from it.
    pub fn adapter(&self) -> Option<&Adapter> {
        let gpu = self.gpu.as_ref().filter(|gpu| !gpu.is_set_aside());
        gpu.map(Gpu::adapter)
    }

    /// As `--backend` takes it.
    pub fn name(&self) -> &'static str {
        if self.adapter().is_some() { "gpu" } else { self.cpu.name() }
    }

    /// Such as "2 threads (avx2)".
    pub fn description(&self) -> String {
        let threads = plural(rayon::current_num_threads(), "thread");
        match self.adapter() {
            Some(adapter) => format!("{threads} (gpu: {}, {})", adapter.name, adapter.kind),
            None => format!("{threads} ({})", self.name()),
        }
    }
}

fn instructions(name: &str) -> Result<Backend, InputError> {
    let available = Backend::available();
    available.iter().copied().find(|backend| backend.name() == name).ok_or_else(|| {
        let names: Vec<&str> = available.iter().map(|backend| backend.name()).collect();
        let help = format!(
            "use --backend auto, or one of: {}. All give the same results",
            names.join(", ")
        );
        Complaint::new(format!("this machine has no `{name}` back end")).help(help).nowhere()
    })
}

fn any_adapter(turn: u32) -> Result<Gpu, InputError> {
    Gpu::open(Demand::AnyAdapter, turn).map_err(|error| {
        let help = format!("{}; or use --backend auto, which gives the same results", error.cure());
        Complaint::new(error.to_string()).help(help).nowhere()
    })
}
