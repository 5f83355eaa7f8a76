package dev.merapi.translator.frontend.heap;

import dev.merapi.translator.frontend.classfile.ClassPool;
import dev.merapi.translator.frontend.classfile.JavaField;
import dev.merapi.translator.frontend.classfile.JavaMethod;
import dev.merapi.translator.frontend.control.Machine;
import dev.merapi.translator.frontend.state.Findings;
import dev.merapi.translator.frontend.state.JavaValue;
import dev.merapi.translator.frontend.state.Prologue;
import dev.merapi.translator.frontend.state.State;
import dev.merapi.translator.frontend.state.WorkBudget;
import dev.merapi.translator.hardware.Target;
import dev.merapi.translator.input.ClassOracle;
import dev.merapi.translator.input.MethodName;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Fault;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A machine with objects and arrays: those that a kernel makes, and those that a launch passes.
 * Where they need a method run, such as a record's {@code equals}, they ask the subclass.
 */
public abstract class HeapMachine extends Machine {
  public final Fields fields = new Fields(this);
  public final ArrayElements elements = new ArrayElements(this);
  public final Allocations allocations = new Allocations(this);
  final LocalTables tables = new LocalTables(this);
  public final References references = new References(this);
  public final Enums enums = new Enums(this);
  public final Messages messages = new Messages(this);
  public final Exceptions exceptions = new Exceptions(this);
  public final Records records = new Records(this);
  public final Boxes boxes = new Boxes(this);
  public final HostHeap host = new HostHeap(this);
  public final HostClasses hostClasses;

  protected HeapMachine(
      ClassPool classes,
      Target target,
      ClassOracle oracle,
      Prologue prologue,
      Findings findings,
      WorkBudget budget,
      State state) {
    super(classes, target, prologue, findings, budget, state);
    hostClasses = new HostClasses(this, oracle);
  }

  /** Makes a call as an invoke instruction would. The arguments start with any receiver. */
  protected abstract JavaValue invoke(int opcode, MethodName name, List<JavaValue> arguments);

  /** Translates a method's body in place. */
  protected abstract JavaValue inline(JavaMethod method, List<JavaValue> arguments);

  /** The function in a static field, if that is sure to be the same at every launch. */
  protected abstract @Nullable JavaValue initialFunction(JavaField field);

  /** As {@link #initialFunction(JavaField)}, for a field of the enum constant in a static field. */
  protected abstract @Nullable JavaValue initialFunction(JavaField constant, JavaField field);

  @Override
  protected JavaValue.Mutable exceptionOf(Fault fault, Value[] arguments) {
    return exceptions.of(fault, arguments);
  }
}
