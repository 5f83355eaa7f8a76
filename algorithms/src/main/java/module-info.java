/** Ready-made kernels. */
module dev.merapi.algorithms {
  requires transitive dev.merapi;
  requires static org.jspecify;

  exports dev.merapi.algorithms;

  opens dev.merapi.algorithms to
      dev.merapi;
}
