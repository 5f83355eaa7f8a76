/** All that a kernel's source mentions. */
@SuppressWarnings("module") // The runtime is compiled after this module.
module dev.merapi.kernel {
  requires static org.jspecify;

  exports dev.merapi.kernel;
  exports dev.merapi.kernel.spi to
      dev.merapi;

  // A launch reads the fields of grids and vectors as it does those of a user's objects.
  opens dev.merapi.kernel to
      dev.merapi;
  opens dev.merapi.kernel.spi to
      dev.merapi;
}
