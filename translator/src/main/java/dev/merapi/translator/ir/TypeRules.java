package dev.merapi.translator.ir;

import static dev.merapi.translator.ir.TypePattern.ANY;
import static dev.merapi.translator.ir.TypePattern.ARRAY;
import static dev.merapi.translator.ir.TypePattern.BOOL;
import static dev.merapi.translator.ir.TypePattern.ELEMENT;
import static dev.merapi.translator.ir.TypePattern.F64;
import static dev.merapi.translator.ir.TypePattern.FIRST;
import static dev.merapi.translator.ir.TypePattern.FLOATING;
import static dev.merapi.translator.ir.TypePattern.I32;
import static dev.merapi.translator.ir.TypePattern.I64;
import static dev.merapi.translator.ir.TypePattern.INTEGER;
import static dev.merapi.translator.ir.TypePattern.INTEGER_OR_BOOL;
import static dev.merapi.translator.ir.TypePattern.NUMBER;
import static dev.merapi.translator.ir.TypePattern.PRIMITIVES;
import static dev.merapi.translator.ir.TypePattern.REFERENCE;
import static dev.merapi.translator.ir.TypePattern.SCALAR;
import static dev.merapi.translator.ir.TypePattern.TABLE;

import dev.merapi.translator.ir.Opcode.Effect;
import dev.merapi.translator.ir.attribute.AtomicOperation;
import dev.merapi.translator.ir.attribute.Fault;
import dev.merapi.translator.ir.attribute.MathFunction;
import dev.merapi.translator.ir.attribute.MatrixOperation;
import dev.merapi.translator.ir.attribute.NativeFunction;
import dev.merapi.translator.ir.attribute.Printout;
import dev.merapi.translator.ir.attribute.SubgroupOperation;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * The operands, results and regions that each opcode has. The switch has no default, so a new
 * opcode does not compile until it has a rule.
 */
final class TypeRules {
  private final Instruction instruction;
  private final List<Type> operands;
  private final List<Type> results;

  private TypeRules(Instruction instruction) {
    this.instruction = instruction;
    operands = Value.types(instruction.operands());
    results = instruction.resultTypes();
  }

  /** Whether an instruction obeys its opcode's rule. An exit's operands depend on its target. */
  static boolean allow(Instruction instruction) {
    return instruction.regions().isEmpty() != (instruction.opcode().effect() == Effect.REGIONS)
        && new TypeRules(instruction).holds();
  }

  private boolean holds() {
    return switch (instruction.opcode()) {
      case ADD, SUB, MUL, DIV, REM, MIN, MAX -> takes(NUMBER, FIRST) && gives(FIRST);
      case UNSIGNED_DIV, UNSIGNED_REM, MUL_HIGH, UNSIGNED_MUL_HIGH ->
          takes(INTEGER, FIRST) && gives(FIRST);
      case NEG, ABS -> takes(NUMBER) && gives(FIRST);
      case AND, OR, XOR -> takes(INTEGER_OR_BOOL, FIRST) && gives(FIRST);
      case NOT -> takes(INTEGER_OR_BOOL) && gives(FIRST);
      case SHL, SHR, UNSIGNED_SHR -> takes(INTEGER, I32) && gives(FIRST);
      case BIT_COUNT, LEADING_ZEROS, TRAILING_ZEROS -> takes(INTEGER) && gives(I32);
      case REVERSE_BITS -> takes(INTEGER) && gives(FIRST);
      case EQ, NE -> takes(SCALAR, FIRST) && gives(BOOL);
      case LT, LE -> takes(NUMBER, FIRST) && gives(BOOL);
      case UNSIGNED_LT -> takes(INTEGER, FIRST) && gives(BOOL);
      case SELECT -> gives(ANY) && operands.equals(List.of(Type.BOOL, result(), result()));
      case CONVERT -> takes(NUMBER) && gives(NUMBER) || takes(BOOL) && gives(I32);
      case ZERO_EXTEND -> takes(I32) && gives(I64);
      case BITCAST ->
          takes(NUMBER) && gives(NUMBER) && result().kind().bytes() == first().kind().bytes();
      case SQRT -> takes(FLOATING) && gives(FIRST);
      case FMA -> takes(FLOATING, FIRST, FIRST) && gives(FIRST);
      case MATH -> isFunctionOf(instruction.attribute(MathFunction.class).arity());
      case NATIVE -> isFunctionOf(instruction.attribute(NativeFunction.class).arity());
      case QUIRK -> takes() && gives(BOOL);
      case PACKED_DOT -> takes(I32, I32) && gives(I32);

      case LENGTH, OFFSET -> takes(ARRAY) && gives(I32);
      case IS_NULL -> takes(REFERENCE) && gives(BOOL);
      case SAME -> takes(REFERENCE, REFERENCE) && gives(BOOL);
      case SLICE -> takes(ARRAY, I32, I32) && gives(FIRST);
      case REDUCED -> takes(ANY) && gives(FIRST);
      case NEW_ARRAY, SHARED_ARRAY -> (takes(I32) || takes(I32, I32)) && gives(ARRAY);
      case LOAD -> takes(PRIMITIVES, I32) && gives(ELEMENT);
      case ROW -> takes(TABLE, I32) && gives(ELEMENT);
      case STORE -> takes(ARRAY, I32, ELEMENT) && gives();
      case LOAD_WIDE -> takes(PRIMITIVES, I32) && isWide(results);
      case STORE_WIDE ->
          begins(PRIMITIVES, I32) && isWide(operands.subList(2, operands.size())) && gives();
      case LOAD_WORDS -> takes(PRIMITIVES, I32) && gives(I32, I32, I32, I32);
      case STORE_WORDS -> takes(PRIMITIVES, I32, I32, I32, I32, I32) && gives();
      case ATOMIC -> isAtomic(instruction.attribute(AtomicOperation.class));

      case CHECK ->
          begins(BOOL)
              && rest(1, instruction.attribute(Fault.class).formats().length(), SCALAR)
              && gives();
      case CHECK_INDEX -> takes(I32, I32) && gives();
      case PRINT -> rest(0, instruction.attribute(Printout.class).operands(), SCALAR) && gives();
      case PRINT_LOG -> takes() && results.equals(List.of(Type.I32.array()));

      case GET_FIELD, GATHER -> takes(REFERENCE) && gives(ANY);
      case GET_STATIC -> takes() && gives(ANY);
      case PUT_FIELD -> takes(REFERENCE, ANY) && gives();
      case PUT_STATIC -> takes(ANY) && gives();
      case NEW_OBJECT -> gives(REFERENCE);
      case OVERLAP -> takes(ARRAY, ARRAY) && gives(BOOL);
      case CHECK_RACES -> begins(BOOL, BOOL) && gives();
      case ALIGNED -> takes(ARRAY, I32) && gives(BOOL);
      case SHORTEST_ROW, LONGEST_ROW -> takes(TABLE) && gives(I32);
      case SHARES_ROWS -> takes(TABLE, I32, I64) && gives(BOOL);
      case TUNING -> takes(F64, I32, I32) && gives(I32);
      case LAUNCH -> begins(I32, I32, I32) && gives();

      case PROCESSORS, GROUP_ID, LOCAL_ID, LOCAL_INDEX -> takes() && gives(I32);
      case STAY_ON_HOST, OUT_OF_LINE, BARRIER, FENCE -> takes() && gives();
      case SPECIALIZED -> takes(I32) && gives(I32);
      case GRID -> (takes() || takes(I32, I32, I32)) && gives();
      case SUBGROUP -> isSubgroup(instruction.attribute(SubgroupOperation.class));
      case MATRIX -> isMatrix(instruction.attribute(MatrixOperation.class));

      case CALL -> {
        Function callee = instruction.attribute(Function.class);
        yield operands.equals(Value.types(callee.parameters()))
            && results.equals(callee.resultTypes());
      }
      case DEFERRED ->
          operands
                  .subList(0, operands.size() - 1)
                  .equals(instruction.attribute(Deferred.class).nest().resultTypes())
              && gives(I32);
      case NEST ->
          begins(I32, I32)
              && operands.size() == instruction.body().parameters().size() + 1 + 2 * results.size();
      case IF -> takes(BOOL) && hasRegions(List.of(), List.of());
      case BLOCK -> takes() && hasRegions(List.of());
      case LOOP -> hasRegions(operands);
      case FOR ->
          begins(INTEGER, FIRST, FIRST)
              && operands.subList(3, operands.size()).equals(results)
              && hasRegions(operands.subList(2, operands.size()));
      case PARALLEL -> begins(I64) && isParallel();
      case DISPATCH ->
          begins(I32, I32, I32, I32, I32, I32)
              && FootprintOperands.fit(operands.subList(6, operands.size()))
              && gives()
              && hasRegions(List.of());
      case YIELD, BREAK, CONTINUE, RETURN, UNREACHABLE -> gives();
    };
  }

  private boolean isFunctionOf(int arity) {
    return begins(FLOATING) && rest(0, arity, FIRST) && gives(FIRST);
  }

  /** Whether these are 2, 4, 8 or 16 elements of the first operand. */
  private boolean isWide(List<Type> elements) {
    return elements.size() > 1
        && Integer.bitCount(elements.size()) == 1
        && elements.size() * first().kind().bytes() <= 16
        && elements.equals(Collections.nCopies(elements.size(), first().loaded()));
  }

  private boolean isAtomic(AtomicOperation operation) {
    int values =
        switch (operation) {
          case LOAD -> 0;
          case COMPARE_AND_EXCHANGE -> 2;
          default -> 1;
        };
    return begins(PRIMITIVES, I32) && rest(2, values, ELEMENT) && gives(ELEMENT);
  }

  private boolean isSubgroup(SubgroupOperation operation) {
    return switch (operation.action()) {
      case BARRIER -> takes() && gives();
      case AGREE -> gives();
      case ELECT -> takes() && gives(BOOL);
      case ALL, ANY -> takes(BOOL) && gives(BOOL);
      case BALLOT -> takes(BOOL) && gives(I32, I32, I32, I32);
      case FIRST, REDUCE, INCLUSIVE_SCAN, EXCLUSIVE_SCAN -> takes(SCALAR) && gives(FIRST);
      case SHUFFLE, SHUFFLE_XOR, CLUSTERED_REDUCE -> takes(SCALAR, I32) && gives(FIRST);
    };
  }

  private boolean isMatrix(MatrixOperation operation) {
    return switch (operation.action()) {
      case NEW -> takes() && gives(PRIMITIVES);
      case COUNT -> takes(PRIMITIVES) && gives(I32);
      case GET -> takes(PRIMITIVES, I32) && gives(I32);
      case SET -> takes(PRIMITIVES, I32, I32) && gives();
      case FILL -> takes(PRIMITIVES, I32) && gives();
      case LOAD, STORE -> takes(PRIMITIVES, PRIMITIVES, I32, I32) && gives();
      case MULTIPLY_ADD -> takes(PRIMITIVES, FIRST, FIRST) && gives();
      case CONVERT -> takes(PRIMITIVES, FIRST) && gives();
    };
  }

  private boolean isParallel() {
    List<Type> body = Value.types(instruction.body().parameters());
    List<Type> twoSets = new ArrayList<>(results);
    twoSets.addAll(results);
    return operands.subList(1, operands.size()).equals(results)
        && !body.isEmpty()
        && body.get(0).isInteger()
        && body.subList(1, body.size()).equals(results)
        && (results.isEmpty() ? hasRegions(body) : hasRegions(body, List.of(), twoSets));
  }

  /** Whether it has just these regions, each given by the types of its parameters. */
  private boolean hasRegions(List<?>... parameters) {
    return instruction.regions().stream()
        .map(region -> Value.types(region.parameters()))
        .toList()
        .equals(List.of(parameters));
  }

  private boolean takes(TypePattern... patterns) {
    return operands.size() == patterns.length && begin(operands, patterns);
  }

  private boolean gives(TypePattern... patterns) {
    return results.size() == patterns.length && begin(results, patterns);
  }

  /** As {@link #takes}, but more operands may follow. */
  private boolean begins(TypePattern... patterns) {
    return operands.size() >= patterns.length && begin(operands, patterns);
  }

  /** Whether just {@code count} operands follow the first {@code skipped}, all of one pattern. */
  private boolean rest(int skipped, int count, TypePattern pattern) {
    return operands.size() == skipped + count
        && operands.stream().skip(skipped).allMatch(type -> pattern.allows(type, operands));
  }

  private boolean begin(List<Type> types, TypePattern[] patterns) {
    for (int i = 0; i < patterns.length; i++) {
      if (!patterns[i].allows(types.get(i), operands)) {
        return false;
      }
    }
    return true;
  }

  private Type first() {
    return operands.get(0);
  }

  private Type result() {
    return results.get(0);
  }
}
