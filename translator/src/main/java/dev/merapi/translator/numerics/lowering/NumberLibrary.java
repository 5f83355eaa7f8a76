package dev.merapi.translator.numerics.lowering;

import dev.merapi.translator.frontend.Frontend;
import dev.merapi.translator.frontend.classfile.AdaptedSource;
import dev.merapi.translator.frontend.classfile.ClassPool;
import dev.merapi.translator.hardware.Target;
import dev.merapi.translator.input.ClassOracle;
import dev.merapi.translator.input.ClassSource;
import dev.merapi.translator.input.KernelSource;
import dev.merapi.translator.input.MethodName;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Position;
import dev.merapi.translator.ir.type.Type;
import dev.merapi.translator.transform.Pipeline;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassVisitor;

/** The methods of the number library as lowered functions, each compiled once in a process. */
final class NumberLibrary {
  static final String PACKAGE = "dev/merapi/translator/numerics/library/";

  /** A function of at most this many instructions is copied into its caller. */
  private static final int INLINED = 16;

  /**
   * The same for one that ends in a rare branch. In the caller, such branches can be merged, and
   * the sine and the cosine of one angle share nearly all their instructions.
   */
  private static final int INLINED_WITH_BRANCH = 200;

  private static final Map<String, Function> COMPILED = new HashMap<>();

  /** The methods share their helpers, which are parsed once for each precision. */
  private static final Map<Type, ClassPool> POOLS =
      Map.of(
          Type.F32,
          new ClassPool(new Classes(Type.F32)),
          Type.F64,
          new ClassPool(new Classes(Type.F64)));

  private NumberLibrary() {}

  /** The library in one precision. */
  private record Classes(Type precision) implements AdaptedSource {
    @Override
    public byte @Nullable [] read(String name) {
      return ClassSource.of(NumberLibrary.class.getClassLoader()).read(name);
    }

    @Override
    public ClassVisitor adapt(String name, ClassVisitor next) {
      return precision == Type.F32 ? FloatForm.of(name, next) : next;
    }
  }

  /** Builds a call of a method, in its form for floats or for doubles. */
  static Value call(
      Builder builder,
      Type precision,
      String owner,
      String method,
      Type result,
      List<Value> arguments) {
    return call(builder, compiled(precision, owner, method, result, arguments), arguments);
  }

  /** Builds a call of the replacement for an instruction. */
  static Value callSoftware(Builder builder, String method, Type result, List<Value> arguments) {
    return call(builder, software(method, result, arguments), arguments);
  }

  /** The replacement for an instruction with operands of these values' types. */
  static Function software(String method, Type result, List<Value> arguments) {
    return compiled(Type.F64, "SoftwareInstructions", method, result, arguments);
  }

  private static Value call(Builder builder, Function function, List<Value> arguments) {
    Type result = function.resultTypes().get(0);
    List<Instruction> code = function.body().leading();
    boolean endsInBranch = MergeRareBranches.isRareBranch(code.get(code.size() - 1));
    if (code.size() > (endsInBranch ? INLINED_WITH_BRANCH : INLINED)) {
      return builder.emit(Opcode.CALL, function, result, arguments.toArray(new Value[0]));
    }
    Position caller = builder.position();
    Position exact =
        new Position(
            caller.className(),
            caller.method(),
            caller.file(),
            caller.line(),
            false,
            caller.caller());
    return inline(builder, function, arguments, exact);
  }

  /** Builds a method's body as part of the fast code around it, which asks for no IEEE modes. */
  static Value callFast(
      Builder builder, String owner, String method, Type result, List<Value> arguments) {
    return inline(
        builder,
        compiled(arguments.get(0).type(), owner, method, result, arguments),
        arguments,
        builder.position());
  }

  private static Value inline(
      Builder builder, Function function, List<Value> arguments, Position position) {
    Position caller = builder.position();
    Rewriter copier =
        new Rewriter(builder) {
          @Override
          protected void rewrite(Instruction instruction) {
            this.builder.at(position);
            copy(instruction);
          }
        };
    Value result = copier.inlineLeading(function.body(), arguments).get(0);
    builder.at(caller);
    return result;
  }

  /** A method whose parameters have the types of these values. */
  static synchronized Function compiled(
      Type precision, String owner, String method, Type result, List<Value> arguments) {
    StringBuilder descriptor = new StringBuilder("(");
    for (Value argument : arguments) {
      descriptor.append(letter(argument.type()));
    }
    descriptor.append(')').append(letter(result));
    MethodName name = new MethodName(PACKAGE + owner, method, descriptor.toString());
    Function function = COMPILED.get(name.toString());
    if (function == null) {
      function = new LowerLibrary().run(read(name, precision));
      COMPILED.put(name.toString(), function);
    }
    return function;
  }

  private static Function read(MethodName name, Type precision) {
    KernelSource source = new KernelSource(name, new Classes(precision), ClassOracle.UNKNOWN);
    ClassPool classes = Objects.requireNonNull(POOLS.get(precision));
    return Pipeline.optimize(Frontend.read(source, Target.MINIMAL, classes).function());
  }

  private static char letter(Type type) {
    return type == Type.F32 ? 'F' : type == Type.F64 ? 'D' : type == Type.I64 ? 'J' : 'I';
  }
}
