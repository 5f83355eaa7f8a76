package dev.merapi.internal.context;

import dev.merapi.translator.ir.attribute.Fault;
import dev.merapi.translator.ir.attribute.Position;
import dev.merapi.translator.program.FaultSite;
import java.util.Objects;

/** A check that failed on the device, on its way to becoming the JVM's own exception. */
public final class KernelFault extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient FaultSite site;
  private final long[] operands;

  KernelFault(FaultSite site, long[] operands) {
    super(null, null, false, false);
    this.site = site;
    this.operands = operands;
  }

  /** The exception to throw. */
  public Fault fault() {
    return Objects.requireNonNull(site.fault());
  }

  /** Where the check is. */
  public Position position() {
    return site.position();
  }

  /** The bits of the message's arguments. */
  public long[] operands() {
    return operands.clone();
  }
}
