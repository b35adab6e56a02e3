# shellcheck shell=bash
# Finds or installs the programs that the project's scripts need. Source it from the repository's root.

TOOLS=${XDG_CACHE_HOME:-$HOME/.cache}/spvasm-tools
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$PWD/target}

step() { printf '\n==> [%d s] %s\n' "$SECONDS" "$*"; }
have() { command -v "$1" >/dev/null; }
fail() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

# Prints the first of the named programs that is on PATH.
first_of() {
  local name
  for name; do command -v "$name" && return; done
  return 1
}

conda_client() { first_of micromamba mamba conda; }

# conda_prefix DIR PACKAGE[=VERSION]...: makes DIR a conda prefix with these packages, unless it has them.
conda_prefix() {
  local prefix=$1 package client verb=create complete=yes
  shift
  for package; do
    [[ $package == *=* ]] || package+='=[0-9]'
    compgen -G "$prefix/conda-meta/${package/=/-}*.json" >/dev/null || complete=
  done
  [[ $complete ]] && return
  client=$(conda_client) ||
    fail "$* must come from conda-forge: put micromamba, mamba or conda on PATH (none needs root), and run this again"
  step "Installing $* in $prefix"
  [[ -d $prefix/conda-meta ]] && verb=install
  "$client" "$verb" --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$@"
}

# Installs Debian packages. Fails, without asking for a password, where that cannot be done.
debian_packages() {
  local root=(env DEBIAN_FRONTEND=noninteractive)
  have apt-get || return
  if ((EUID != 0)); then
    sudo -n true 2>/dev/null || return
    root=(sudo "${root[@]}")
  fi
  step "Installing $*"
  "${root[@]}" apt-get update -qq && "${root[@]}" apt-get install -qq --no-install-recommends "$@" >/dev/null
}

need_rust() {
  have cargo || fail "cargo is not on PATH: install Rust 1.95 or later with rustup, and run this again"
}

# Puts Node.js 20.19 or later on PATH, and installs the extension's locked packages.
need_node() {
  local recent='const [a, b] = process.versions.node.split(".").map(Number); process.exit(a * 100 + b < 2019 ? 1 : 0)'
  if ! { have npm && node -e "$recent"; }; then
    conda_prefix "$TOOLS/node" nodejs=22
    PATH=$TOOLS/node/bin:$PATH
  fi
  if [[ ! editors/vscode/node_modules/.package-lock.json -nt editors/vscode/package-lock.json ]]; then
    step "Installing the extension's packages"
    extension ci --ignore-scripts --no-audit --no-fund
  fi
}

# Runs npm in the extension's folder.
extension() { (cd editors/vscode && npm --loglevel error "$@"); }

# The reference tools, Khronos's grammar, and a software Vulkan device with the validation layer.
need_references() {
  conda_prefix "$TOOLS/judge" spirv-tools=2026.4 glslang=16.6
  conda_prefix "$TOOLS/headers" spirv-headers=1.4.350.0
  conda_prefix "$TOOLS/vulkan" mesa-lavapipe=26.2 libvulkan-loader=1.4.341 libvulkan-headers=1.4.341 \
    vulkan-validation-layers=1.4.341
  export PATH=$TOOLS/judge/bin:$PATH
  export SPIRV_HEADERS=$TOOLS/headers/include/spirv/unified1 SPVASM_VULKAN_PREFIX=$TOOLS/vulkan
}

# What compiles OpenCL C to SPIR-V, and PoCL to run the same kernels.
need_opencl() {
  conda_prefix "$TOOLS/opencl" pocl-cpu=7.1 pyopencl
  export OPENCL_PREFIX=$TOOLS/opencl
  have clang-15 && have llvm-spirv-15 && return
  debian_packages clang-15 llvm-spirv-15 || fail "the tests of kernels need clang-15 and llvm-spirv-15 on PATH"
}

need_terminal_editors() {
  conda_prefix "$TOOLS/editors" nvim=0.12 helix=25.07 tmux
  export PATH=$PATH:$TOOLS/editors/bin
}

# The C++ server that shares host files with ours.
need_clangd() {
  have clangd || debian_packages clangd || fail "the tests of host files need clangd on PATH"
}

# A real VS Code, as code-server, and a browser to show it in.
need_vscode() {
  conda_prefix "$TOOLS/code-server" code-server=4.114
  export CODE_SERVER_PREFIX=$TOOLS/code-server
  CHROMIUM=${CHROMIUM:-$(first_of chromium google-chrome chromium-browser || true)}
  if [[ ! $CHROMIUM ]]; then
    debian_packages chromium fonts-dejavu-core ||
      fail "the VS Code tests need Chromium or Chrome: install one, or set CHROMIUM to its path"
    CHROMIUM=$(command -v chromium)
  fi
  export CHROMIUM
}
