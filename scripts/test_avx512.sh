#!/usr/bin/env bash
# Runs unit tests on an emulated AVX-512 CPU (Bochs, Skylake-X), for machines that lack one.
# Fails unless the avx512 back end is detected and the tests pass.
#
# Usage: scripts/test_avx512.sh [FILTER]
#   FILTER          runs the tests whose names contain it (default: every_back_end)
# Environment:
#   PROPTEST_CASES  cases for each property test (default: 10, as emulation is slow)
#   TIMEOUT         seconds allowed to the emulator (default: 1200)
#
# Needs x86-64 Debian, cargo, and these packages:
#   bochs bochs-term bochsbios vgabios busybox-static cpio isolinux syslinux-common xorriso
# It fetches Debian's cloud kernel with `apt-get download`, and does not install it.
set -euo pipefail

filter=${1:-every_back_end}
limit=${TIMEOUT:-1200}
# This test prints "checking NAME" for each back end that the CPU has.
probe=every_back_end_draws_what_rand_xoshiro_draws

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

for tool in bochs busybox cargo cpio xorriso; do
    command -v "$tool" >/dev/null || fail "$tool is missing; see the top of $0"
done

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$work"/{iso,root/tmp}

cd "$(dirname "${BASH_SOURCE[0]}")/.."
binary=$(RUSTFLAGS="-C target-feature=+crt-static" cargo test --lib --no-run \
    --target x86_64-unknown-linux-gnu --message-format json-render-diagnostics |
    sed -n 's/.*"executable":"\([^"]*\)".*/\1/p')
[[ $("$binary" --list "$filter") == *": test"* ]] || fail "no test matches '$filter'"
cd "$work"

kernel=$(apt-cache depends linux-image-cloud-amd64 | awk '/ linux-image/ { print $NF }')
apt-get -qq download "$kernel"
dpkg-deb --fsys-tarfile linux-image-*.deb | tar -xO --wildcards '*/vmlinuz*' >iso/vmlinuz

cp "$binary" root/tests
cp "$(command -v busybox)" root/busybox
cat >root/init <<END
#!/busybox sh
export PROPTEST_CASES=${PROPTEST_CASES:-10}
/tests --nocapture $probe && /tests --color never '$filter'
echo "tests exited with \$?"
/busybox sleep 1 # Lets the serial port drain.
/busybox poweroff -f
END
chmod +x root/init
(cd root && find . | cpio --quiet -o -H newc) >iso/initrd

# Some versions of Bochs misreport the compacted XSAVE size, upon which Linux turns AVX off.
cp /usr/lib/ISOLINUX/isolinux.bin /usr/lib/syslinux/modules/bios/ldlinux.c32 iso
echo "default /vmlinuz initrd=/initrd console=ttyS0,115200 quiet mitigations=off" \
    "cryptomgr.notests noxsaves clearcpuid=xsaves,xsavec" >iso/isolinux.cfg
xorriso -report_about sorry -as mkisofs -o boot.iso -b isolinux.bin -no-emul-boot \
    -boot-load-size 4 -boot-info-table iso

cat >bochsrc <<'END'
cpu: model=corei7_skylake_x, ips=200000000, reset_on_triple_fault=0
megs: 1024
romimage: file=/usr/share/bochs/BIOS-bochs-latest
vgaromimage: file=/usr/share/vgabios/vgabios.bin
ata0-master: type=cdrom, path=boot.iso, status=inserted
boot: cdrom
com1: enabled=1, mode=file, dev=serial.log
display_library: term
speaker: enabled=0
sound: driver=dummy
panic: action=fatal
END

# Debian's Bochs starts in its debugger. It exits with 1 even on power-off, so the log decides.
echo "Emulating, for at most $limit seconds..."
echo continue >debugger
touch serial.log
status=0
TERM=vt100 timeout --foreground --signal KILL "$limit" bochs -q -f bochsrc -rc debugger \
    </dev/null >bochs.log 2>&1 || status=$?
tr -d '\r' <serial.log

((status != 137)) || fail "the emulator was killed, or ran past $limit seconds"
grep -q "tests exited with" serial.log || fail "the emulator stopped early: $(tail bochs.log)"
grep -q "tests exited with 0" serial.log || fail "the tests did not pass"
grep -q "checking avx512" serial.log || fail "the avx512 back end was not detected"
echo "PASSED with the avx512 back end"
