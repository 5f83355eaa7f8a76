/**
 * Runs ordinary Java methods on a Vulkan GPU. A module that launches kernels opens their packages,
 * and those of their arguments, to this one.
 */
module dev.merapi {
  requires transitive dev.merapi.kernel;
  requires dev.merapi.translator;
  requires jdk.unsupported;
  requires org.lwjgl.vulkan;
  requires org.objectweb.asm.commons;
  requires org.objectweb.asm.tree.analysis;
  requires static jdk.jfr;
  requires static org.jspecify;

  exports dev.merapi;
}
