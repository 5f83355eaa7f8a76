# Sourced by run.sh, test.sh and .ci/run: installs what a build and a launch need, or says what to install.

fail() {
  printf '%s\n' "$@" >&2
  exit 1
}

has() {
  command -v "$1" > /dev/null
}

has_vulkan_loader() {
  # Without ldconfig there is no telling: the first launch says what is missing.
  local PATH=$PATH:/sbin:/usr/sbin
  ! has ldconfig || [[ $(ldconfig -p) == *libvulkan.so.1* ]]
}

has_vulkan_driver() {
  [[ -n ${VK_DRIVER_FILES:-}${VK_ICD_FILENAMES:-} ]] && return
  local folder folders
  IFS=: read -ra folders <<< "/etc:${XDG_DATA_DIRS:-/usr/local/share:/usr/share}"
  for folder in "${folders[@]}"; do
    compgen -G "$folder/vulkan/icd.d/*.json" > /dev/null && return
  done
  return 1
}

# Installs the Debian packages that are named.
install_packages() {
  local sudo=()
  if ((EUID != 0)); then
    has sudo || fail "Merapi needs some packages. As root, run: apt-get install $*"
    sudo=(sudo)
  fi
  echo "Installing $*" >&2
  "${sudo[@]}" apt-get -qq update
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get -qq install --no-install-recommends "$@" > /dev/null
}

require_jdk() {
  local version
  version=$("${JAVA_HOME:+$JAVA_HOME/bin/}javac" -version 2>&1) || version=
  [[ $version =~ javac\ ([0-9]+) ]] && ((BASH_REMATCH[1] >= 17)) ||
    fail "Merapi needs a JDK, 17 or later. Install one, and put it on the PATH or in JAVA_HOME."
}

set_up() {
  require_jdk
  local missing=()
  has mvn || missing+=(maven)
  # macOS gets MoltenVK from a jar, and Windows gets Vulkan with the graphics driver.
  if [[ $OSTYPE == linux* ]]; then
    has_vulkan_loader || missing+=(libvulkan1)
    has_vulkan_driver || missing+=(mesa-vulkan-drivers)
  fi
  ((${#missing[@]} > 0)) || return 0
  has apt-get || fail "Missing: ${missing[*]} (as Debian names them). Install them, and run this again:" \
    "  Fedora   sudo dnf install maven vulkan-loader mesa-vulkan-drivers" \
    "  Arch     sudo pacman -S maven vulkan-icd-loader vulkan-swrast" \
    "  macOS    brew install maven" \
    "  Windows  Apache Maven, and a current graphics driver"
  install_packages "${missing[@]}"
}
