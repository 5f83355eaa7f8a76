package dev.merapi.translator.frontend.bytecode;

import dev.merapi.translator.frontend.classfile.ClassPool;
import dev.merapi.translator.frontend.classfile.Descriptors;
import dev.merapi.translator.frontend.classfile.JavaClass;
import dev.merapi.translator.frontend.classfile.JavaMethod;
import dev.merapi.translator.frontend.flow.JumpCondition;
import dev.merapi.translator.frontend.flow.ThrowingCode;
import dev.merapi.translator.frontend.heap.ExceptionRecipe;
import dev.merapi.translator.frontend.heap.Messages;
import dev.merapi.translator.frontend.state.Findings;
import dev.merapi.translator.frontend.state.JavaValue;
import dev.merapi.translator.frontend.state.JavaValue.Choice;
import dev.merapi.translator.frontend.state.JavaValue.Composite;
import dev.merapi.translator.frontend.state.JavaValue.HostObject;
import dev.merapi.translator.frontend.state.JavaValue.Lambda;
import dev.merapi.translator.frontend.state.JavaValue.Mutable;
import dev.merapi.translator.frontend.state.JavaValue.Null;
import dev.merapi.translator.frontend.state.JavaValue.Opaque;
import dev.merapi.translator.frontend.state.JavaValue.Primitive;
import dev.merapi.translator.frontend.state.JavaValue.Text;
import dev.merapi.translator.frontend.state.UnreachableCode;
import dev.merapi.translator.frontend.state.WorkBudget;
import dev.merapi.translator.input.MethodName;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.HostStep.Action;
import dev.merapi.translator.ir.attribute.Member;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntConsumer;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MultiANewArrayInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;

/**
 * Translates code that is bound to throw, and that a device cannot run all of.
 *
 * <p>The device still does the loads and the arithmetic, so the exception tells of the values that
 * the kernel saw. Constructors, and calls that give or take objects, go into an {@link
 * ExceptionRecipe} for the host. Paths never meet again: each side of a branch is followed to its
 * own throw, with its own recipe.
 */
public final class ThrowPath {
  private static final int MAX_BRANCHES = 24;
  private static final int MAX_INSTRUCTIONS = 10_000;

  /** The content of an {@link Opaque} for an object whose constructor has yet to run. */
  private record Unconstructed(int index) {}

  private final BytecodeMachine machine;
  private final JavaMethod method;
  private final Bytecodes bytecodes;
  private final IntConsumer moveTo;
  private int branches;
  private int instructions;

  ThrowPath(BytecodeMachine machine, IntConsumer moveTo) {
    this.machine = machine;
    this.method = machine.state.activation.method();
    this.bytecodes = new Bytecodes(machine);
    this.moveTo = moveTo;
  }

  /** Whether an instruction calls a method that has no way to return, such as a {@code fail}. */
  public static boolean alwaysThrows(ClassPool classes, AbstractInsnNode node) {
    if (!(node instanceof MethodInsnNode call)
        || JavaClass.isPlatform(call.owner)
        || call.name.equals("<init>")) {
      return false;
    }
    JavaClass owner = Descriptors.isArray(call.owner) ? null : classes.find(call.owner);
    JavaMethod callee = owner == null ? null : owner.method(call.name, call.desc);
    return callee != null
        && callee.has(Opcodes.ACC_STATIC | Opcodes.ACC_PRIVATE | Opcodes.ACC_FINAL)
        && !callee.has(Opcodes.ACC_NATIVE)
        && !ThrowingCode.mayReturn(callee.code());
  }

  /** Runs from an instruction to the throw, and so ends the current region. */
  UnreachableCode run(int start) {
    return run(start, new ExceptionRecipe(machine));
  }

  private UnreachableCode run(int start, ExceptionRecipe recipe) {
    int index = start;
    while (true) {
      if (++instructions > MAX_INSTRUCTIONS) {
        throw ExceptionRecipe.needs("a long loop");
      }
      machine.count(1);
      machine.budget.spend(WorkBudget.INSTRUCTION);
      moveTo.accept(index);
      AbstractInsnNode node = method.code().at(index);
      if (node instanceof JumpInsnNode jump) {
        index = jump(jump, index, recipe);
      } else {
        execute(node, index++, recipe);
      }
    }
  }

  private int jump(JumpInsnNode jump, int index, ExceptionRecipe recipe) {
    int target = method.code().indexOf(jump.label);
    int opcode = jump.getOpcode();
    if (opcode == Opcodes.GOTO) {
      return target;
    }
    requireOnDevice(opcode >= Opcodes.IF_ICMPEQ && opcode <= Opcodes.IF_ACMPNE ? 2 : 1);
    Value taken = Comparisons.test(machine, new JumpCondition.Test(opcode, 0, index));
    if (taken.isConstant()) {
      return taken.is(1) ? target : index + 1;
    } else if (++branches > MAX_BRANCHES) {
      throw ExceptionRecipe.needs("more than " + MAX_BRANCHES + " branches");
    }
    // The jump comes first, as it is the way out of a loop.
    machine.control.branch(
        taken, () -> run(target, recipe.copy()), () -> run(index + 1, recipe.copy()), null);
    throw new IllegalStateException("a path that is bound to throw has ended");
  }

  private void execute(AbstractInsnNode node, int index, ExceptionRecipe recipe) {
    int opcode = node.getOpcode();
    if (node instanceof MethodInsnNode call) {
      call(call, index, recipe);
    } else if (node instanceof FieldInsnNode field && isForHost(field)) {
      boolean isStatic = opcode == Opcodes.GETSTATIC;
      machine.push(
          recipe.run(
              isStatic ? Action.GET_STATIC : Action.GET_FIELD,
              new Member(field.owner, field.name, field.desc),
              machine.pop(isStatic ? 0 : 1),
              List.of(""),
              field.desc));
    } else if (node instanceof InvokeDynamicInsnNode site
        && site.bsm.getOwner().equals(Bootstraps.CONCATENATION)) {
      concatenate(site, recipe);
    } else if (opcode == Opcodes.NEW) {
      machine.push(new Opaque(((TypeInsnNode) node).desc, new Unconstructed(index)));
    } else if (opcode == Opcodes.CHECKCAST && ExceptionRecipe.isResult(peek(0))) {
      machine.push(new Opaque(((TypeInsnNode) node).desc, ((Opaque) machine.pop()).content()));
    } else if (opcode == Opcodes.ATHROW) {
      JavaValue exception = machine.pop();
      throw raise(exception, recipe.isResultOf(exception, Action.CONSTRUCT), recipe);
    } else if (opcode == Opcodes.TABLESWITCH || opcode == Opcodes.LOOKUPSWITCH) {
      throw ExceptionRecipe.needs("a switch");
    } else if (opcode == Opcodes.AASTORE
        && peek(2) instanceof Mutable
        && peek(1) instanceof Primitive) {
      bytecodes.execute(node);
    } else {
      requireOnDevice(operandsUsed(node));
      bytecodes.execute(node);
    }
  }

  private boolean isForHost(FieldInsnNode field) {
    if (field.getOpcode() == Opcodes.GETSTATIC) {
      return field.desc.startsWith("L") && JavaClass.isPlatform(field.owner);
    }
    return field.getOpcode() == Opcodes.GETFIELD && ExceptionRecipe.isResult(peek(0));
  }

  private void call(MethodInsnNode call, int index, ExceptionRecipe recipe) {
    List<String> types = Descriptors.parameters(call.desc);
    boolean hasReceiver = call.getOpcode() != Opcodes.INVOKESTATIC;
    List<JavaValue> arguments = machine.pop(types.size());
    JavaValue receiver = hasReceiver ? machine.pop() : Null.NULL;
    Member member = new Member(call.owner, call.name, call.desc);
    if (receiver instanceof Opaque made && made.content() instanceof Unconstructed) {
      String type = Descriptors.descriptor(call.owner);
      machine.state.replace(made, recipe.run(Action.CONSTRUCT, member, arguments, types, type));
      return;
    }
    String result = Descriptors.result(call.desc);
    boolean isUnused = result.equals("V") || method.code().opcode(index + 1) == Opcodes.POP;
    boolean onlyActsOnLaunch =
        isUnused
            && receiver instanceof HostObject
            && arguments.stream().allMatch(ThrowPath::isValue);
    if (hasReceiver) {
      arguments.add(0, receiver);
      types.add(0, "");
    }
    Action action =
        switch (call.getOpcode()) {
          case Opcodes.INVOKESTATIC -> Action.INVOKE_STATIC;
          case Opcodes.INVOKESPECIAL -> Action.INVOKE_SPECIAL;
          default -> Action.INVOKE_VIRTUAL;
        };
    if (alwaysThrows(machine.classes, call)) {
      String thrown = Descriptors.descriptor(Descriptors.THROWABLE);
      throw raise(recipe.run(action, member, arguments, types, thrown), false, recipe);
    } else if (suitsDevice(call, index, arguments)) {
      machine.state.stack.addAll(arguments);
      bytecodes.execute(call);
    } else if (receiver instanceof Lambda lambda && isItsFunction(call)) {
      JavaValue value = apply(lambda, arguments.subList(1, arguments.size()), result, recipe);
      if (!result.equals("V")) {
        machine.push(value);
      }
    } else {
      // A failed launch leaves its objects as they were, so a call such as errors.add(i) is left
      // out.
      JavaValue value =
          onlyActsOnLaunch ? Null.NULL : recipe.run(action, member, arguments, types, result);
      if (!result.equals("V")) {
        machine.push(value);
      }
    }
  }

  private boolean isItsFunction(MethodInsnNode call) {
    return machine.classes.method(call.owner, call.name, call.desc).has(Opcodes.ACC_ABSTRACT)
        && !call.name.equals("equals");
  }

  /** Has the host run the code of a lambda, such as the supplier of an {@code orElseThrow}. */
  private static JavaValue apply(
      Lambda lambda, List<JavaValue> arguments, String result, ExceptionRecipe recipe) {
    MethodName code = lambda.implementation();
    Action action =
        switch (lambda.kind()) {
          case Opcodes.H_INVOKESTATIC -> Action.INVOKE_STATIC;
          case Opcodes.H_NEWINVOKESPECIAL -> Action.CONSTRUCT;
          default -> Action.INVOKE_VIRTUAL;
        };
    List<String> types = Descriptors.parameters(code.descriptor());
    if (action == Action.INVOKE_VIRTUAL) {
      types.add(0, "");
    }
    List<JavaValue> operands = new ArrayList<>(lambda.parts());
    operands.addAll(arguments);
    for (int i = 0; i < operands.size(); i++) {
      if (operands.get(i) instanceof Primitive number
          && !(Descriptors.isPrimitive(types.get(i))
              && Descriptors.type(types.get(i)) == number.value().type())) {
        throw ExceptionRecipe.needs("a method reference that converts its arguments");
      }
    }
    Member member = new Member(code.owner(), code.name(), code.descriptor());
    String type = action == Action.CONSTRUCT ? Descriptors.descriptor(code.owner()) : result;
    return recipe.run(action, member, operands, types, type);
  }

  /** Whether a call cannot change this argument in a way that shows in the exception. */
  private static boolean isValue(JavaValue argument) {
    return !(argument instanceof Mutable || ExceptionRecipe.isResult(argument))
        || argument.className().equals(Descriptors.STRING)
        || Descriptors.isPrimitive(argument.className())
        || Descriptors.unboxed(argument.className()) != null;
  }

  private boolean suitsDevice(MethodInsnNode call, int index, List<JavaValue> arguments) {
    return !machine.findings.callsForHost.contains(new Findings.Site(method, index))
        && !holdResult(arguments, new HashSet<>())
        && (!Descriptors.result(call.desc).startsWith("L")
            || arguments.stream().anyMatch(Lambda.class::isInstance));
  }

  private void concatenate(InvokeDynamicInsnNode site, ExceptionRecipe recipe) {
    List<String> types = Descriptors.parameters(site.desc);
    List<JavaValue> values = machine.pop(types.size());
    List<String> pieces = Messages.pieces(site);
    for (int i = pieces.size() - 1; i >= 0; i--) {
      values.add(i, new Text(pieces.get(i)));
      types.add(i, "");
    }
    Member none = new Member("", "", "");
    machine.push(
        recipe.run(Action.CONCATENATE, none, values, types, Descriptors.result(site.desc)));
  }

  private UnreachableCode raise(JavaValue exception, boolean isExact, ExceptionRecipe recipe) {
    if (isExact
        ? machine.handlers.catches(exception.className().replace('/', '.'))
        : machine.handlers.cover(machine.builder.position())) {
      throw ExceptionRecipe.needs("to be caught inside the kernel");
    }
    recipe.raise(exception);
    return machine.control.unreachable();
  }

  /** How many entries of the stack an instruction looks into, and does not merely move. */
  private int operandsUsed(AbstractInsnNode node) {
    int opcode = node.getOpcode();
    if (node instanceof InvokeDynamicInsnNode site) {
      return Descriptors.parameters(site.desc).size();
    } else if (node instanceof MultiANewArrayInsnNode array) {
      return array.dims;
    } else if (node instanceof IincInsnNode increment) {
      requireOnDevice(List.of(machine.state.local(increment.var)));
      return 0;
    } else if (opcode >= Opcodes.IASTORE && opcode <= Opcodes.SASTORE) {
      return 3;
    } else if (opcode >= Opcodes.INEG && opcode <= Opcodes.DNEG
        || opcode >= Opcodes.I2L && opcode <= Opcodes.I2S) {
      return 1;
    } else if (opcode >= Opcodes.IALOAD && opcode <= Opcodes.SALOAD
        || opcode >= Opcodes.IADD && opcode <= Opcodes.DCMPG
        || opcode == Opcodes.PUTFIELD) {
      return 2;
    }
    return opcode > Opcodes.GETSTATIC ? 1 : 0;
  }

  private void requireOnDevice(int entries) {
    List<JavaValue> stack = machine.state.stack;
    requireOnDevice(stack.subList(stack.size() - entries, stack.size()));
  }

  private static void requireOnDevice(List<JavaValue> values) {
    if (values.stream().anyMatch(ExceptionRecipe::isResult)) {
      throw ExceptionRecipe.needs("to test, store or compute with what only the host can make");
    }
  }

  private boolean holdResult(List<JavaValue> values, Set<Mutable> seen) {
    for (JavaValue value : values) {
      List<JavaValue> parts = List.of();
      if (ExceptionRecipe.isResult(value)) {
        return true;
      } else if (value instanceof Mutable object && seen.add(object)) {
        parts = machine.state.contents(object);
      } else if (value instanceof Choice choice) {
        parts = choice.options();
      } else if (value instanceof Composite composite) {
        parts = composite.parts();
      }
      if (holdResult(parts, seen)) {
        return true;
      }
    }
    return false;
  }

  private JavaValue peek(int depth) {
    return machine.state.stack.get(machine.state.stack.size() - 1 - depth);
  }
}
