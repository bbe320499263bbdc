#!/usr/bin/env bash
# Sets up Pythons that run this checkout, for foreign_run.py: FOLDER/windows-python, under Wine, and
# FOLDER/aarch64-python and FOLDER/mach-o-python, under QEMU. Run it again after the dependencies change.
#
# It needs Debian 12 on x86-64 with the packages wine, wine64, qemu-user and binutils, and micromamba. It writes only in FOLDER.
#
#     tools/foreign_pythons.sh FOLDER
set -euo pipefail
checkout=$(realpath "$(dirname "$0")/..")
mkdir -p "$1"
cd "$1"
folder=$PWD
python=$checkout/.venv/bin/python

"$python" -c 'import sys, tomllib; print(*tomllib.load(sys.stdin.buffer)["project"]["dependencies"], sep="\n")' \
    <"$checkout/pyproject.toml" >requirements.txt
install_wheels() {
    "$python" -m pip install --quiet --upgrade --no-compile --python-version 3.11 --only-binary :all: \
        --requirement requirements.txt --target "$@"
}

# Windows: conda-forge's Python, with the C runtime that comes with it. Wine 8's own lacks functions that NumPy calls.
[ -f windows/python.exe ] || micromamba create --yes --quiet --prefix "$folder/windows" --channel conda-forge --platform win-64 python=3.11
# pip judges markers such as "only on Windows" by this machine, so those dependencies are named here.
install_wheels windows-packages --platform win_amd64 colorama tzdata
# Pydantic needs one function of a library that Wine 8 lacks. This library forwards it to an older equivalent.
printf 'LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >forward.def
ld -m i386pep --shared --entry 0 --output windows/bcryptprimitives.dll forward.def
cat >windows-python <<END
#!/bin/sh
export WINEPREFIX="$folder/wine" WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winedbg.exe=;ucrtbase=n,b'
export PYTHONPATH='Z:$checkout/src;Z:$folder/windows-packages' PYTHONPYCACHEPREFIX='Z:$folder/windows-bytecode'
[ -d "\$WINEPREFIX" ] || wine winecfg -v win10
exec wine "$folder/windows/python.exe" "\$@"
END

# ARM Linux: Debian's Python, fetched with package lists of its own and unpacked.
if [ ! -d aarch64 ]; then
    mkdir -p apt/lists/partial apt/archives/partial
    touch apt/status
    apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o "Dir::Cache=$folder/apt"
        -o "Dir::State::Lists=$folder/apt/lists" -o "Dir::State::status=$folder/apt/status")
    "${apt[@]}" update
    "${apt[@]}" install --yes --download-only --no-install-recommends python3.11 libstdc++6
    for package in apt/archives/*.deb; do dpkg-deb --extract "$package" aarch64; done
fi
install_wheels aarch64-packages --platform=manylinux{2014,_2_26,_2_27,_2_28}_aarch64
# With -0 this script is sys.executable, so that worker processes are emulated too.
cat >aarch64-python <<END
#!/bin/sh
export PYTHONHOME="$folder/aarch64/usr" PYTHONPATH="$checkout/src:$folder/aarch64-packages"
export TABIYA_CACHE="$folder/aarch64-cache"
exec qemu-aarch64 -cpu cortex-a72 -L "$folder/aarch64" -0 "\$0" "$folder/aarch64/usr/bin/python3.11" "\$@"
END

# This is not macOS. It has the ARM Linux Python take the kernel that was compiled for macOS, so that LLVM's loader for
# Mach-O files and that machine code are really run.
mkdir -p mach-o
cat >mach-o/sitecustomize.py <<END
import ctypes
import llvmlite.binding as llvm

llvm.get_process_triple = lambda: "arm64-apple-darwin"
for name in ("memcpy", "memmove", "memset", "bzero"):
    llvm.add_symbol(f"_{name}", ctypes.cast(getattr(ctypes.CDLL(None), name), ctypes.c_void_p).value)
END
sed "s|PYTHONPATH=\"|&$folder/mach-o:|" aarch64-python >mach-o-python
chmod +x windows-python aarch64-python mach-o-python
