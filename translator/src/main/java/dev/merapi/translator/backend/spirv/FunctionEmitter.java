package dev.merapi.translator.backend.spirv;

import static org.lwjgl.util.spvc.Spv.SpvBuiltInLocalInvocationId;
import static org.lwjgl.util.spvc.Spv.SpvBuiltInLocalInvocationIndex;
import static org.lwjgl.util.spvc.Spv.SpvBuiltInWorkgroupId;
import static org.lwjgl.util.spvc.Spv.SpvOpCompositeExtract;
import static org.lwjgl.util.spvc.Spv.SpvOpFunctionCall;
import static org.lwjgl.util.spvc.Spv.SpvOpIAdd;
import static org.lwjgl.util.spvc.Spv.SpvOpLine;
import static org.lwjgl.util.spvc.Spv.SpvOpLoad;
import static org.lwjgl.util.spvc.Spv.SpvOpTypeStruct;

import dev.merapi.translator.backend.spirv.module.ArrayIds;
import dev.merapi.translator.backend.spirv.module.Exits;
import dev.merapi.translator.backend.spirv.module.FunctionBuilder;
import dev.merapi.translator.backend.spirv.module.ModuleBuilder;
import dev.merapi.translator.backend.spirv.module.Words;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Fence;
import dev.merapi.translator.ir.attribute.Position;
import dev.merapi.translator.ir.attribute.Quirk;
import dev.merapi.translator.ir.collect.NodeSet;
import dev.merapi.translator.program.Abi;
import java.util.List;
import java.util.Set;

/** Emits one function, handing each instruction to the emitter for its family. */
final class FunctionEmitter {
  final ShaderEmitter shader;
  final ModuleBuilder module;
  final int id;
  final FunctionBuilder code;
  final Values values;
  final Exits exits;
  final FaultEmitter faults;

  private final Function function;
  private final int resultType;
  private final ArithmeticEmitter arithmetic;
  private final MemoryEmitter memory;
  private final ControlEmitter control;
  private final CompileTimeCuts cuts;

  /** Every operand, once somebody has asked. */
  private final Set<Value> used = new NodeSet<>();

  /** The shader's own function reads its arguments from the parameter block. */
  FunctionEmitter(ShaderEmitter shader, Function function) {
    this.shader = shader;
    this.function = function;
    module = shader.module;
    id = module.newId();
    int[] results = shader.types(function.resultTypes());
    resultType =
        results.length == 0
            ? module.voidType()
            : results.length == 1 ? results[0] : module.type(SpvOpTypeStruct, results);
    code =
        new FunctionBuilder(
            module,
            id,
            resultType,
            isShaderBody() ? new int[0] : shader.typesOf(function.parameters()));
    values = new Values(shader, code, function.body().size());
    exits = new Exits(module, code, resultType, results);
    faults = new FaultEmitter(shader, code, values, exits);
    arithmetic = new ArithmeticEmitter(this);
    memory = new MemoryEmitter(this);
    control = new ControlEmitter(this);
    cuts = new CompileTimeCuts(shader, code, values);
  }

  boolean isUsed(Value value) {
    if (used.isEmpty()) {
      for (Instruction instruction : function.body().flatten()) {
        used.addAll(instruction.operands());
      }
    }
    return used.contains(value);
  }

  boolean isShaderBody() {
    return function == shader.body;
  }

  void emit() {
    if (shader.debug) {
      module.name(id, function.name());
    }
    List<Value> parameters = function.parameters();
    if (isShaderBody()) {
      for (int i = 0; i < parameters.size(); i++) {
        int[] ids = shader.parameters.argument(code, i);
        boolean isArray = parameters.get(i).type().isArray();
        values.define(
            parameters.get(i), isArray ? memory.perLane(ArrayIds.of(ids)).toArray() : ids);
      }
    } else {
      values.define(parameters, code.parameters());
    }
    control.body(
        function.body(), shader.nesting.isFlat() && shader.nesting.depth(function.body()) > 1);
    code.finish();
  }

  /** Emits any instruction but a YIELD. */
  void emit(Instruction instruction) {
    at(instruction.position());
    cuts.before(instruction);
    switch (instruction.opcode()) {
      case IF, BLOCK, LOOP, FOR, BREAK, CONTINUE, RETURN, UNREACHABLE -> control.emit(instruction);
      case LENGTH,
          IS_NULL,
          SAME,
          SLICE,
          ROW,
          NEW_ARRAY,
          SHARED_ARRAY,
          LOAD,
          STORE,
          LOAD_WIDE,
          STORE_WIDE,
          LOAD_WORDS,
          STORE_WORDS,
          ALIGNED,
          ATOMIC ->
          memory.emit(instruction);
      case CHECK -> faults.check((Ops.Check) instruction);
      case CHECK_INDEX -> faults.checkIndex((Ops.CheckIndex) instruction);
      case CALL -> call((Ops.Call) instruction);
      case BARRIER -> shader.votes.barrier(code, ((Ops.Barrier) instruction).isFull());
      case FENCE -> shader.memoryModel.fence(code, instruction.attribute(Fence.class));
      case GRID -> shader.assume(((Ops.Grid) instruction).subgroups());
      case SUBGROUP -> new SubgroupEmitter(this).emit((Ops.Subgroup) instruction);
      case MATRIX -> {
        for (int result : new MatrixEmitter(this, (Ops.Matrix) instruction).emit(memory)) {
          values.define(instruction.result(), result);
        }
      }
      case LOCAL_INDEX ->
          values.define(
              instruction.result(),
              code.integer(
                  SpvOpLoad, module.builtIn(SpvBuiltInLocalInvocationIndex, module.intType())));
      case SELECT -> select((Ops.Select) instruction);
      case REDUCED ->
          values.define(instruction.result(), values.ids(((Ops.Reduced) instruction).value()));
      case QUIRK ->
          values.define(instruction.result(), shader.quirk(instruction.attribute(Quirk.class)));
      case GROUP_ID -> values.define(instruction.result(), groupId(((Ops.Id) instruction).axis()));
      case LOCAL_ID ->
          values.define(
              instruction.result(),
              component(SpvBuiltInLocalInvocationId, ((Ops.Id) instruction).axis()));
      default -> values.define(instruction.result(), arithmetic.emit(instruction));
    }
  }

  private void at(Position position) {
    shader.at(position);
    if (shader.debug && position.line() > 0) {
      String file = position.file() == null ? position.className() : position.file();
      code.effect(SpvOpLine, module.string(file), position.line(), /* column */ 0);
    }
  }

  private int groupId(int axis) {
    int base = shader.parameters.pushed(code, Abi.BASE_GROUP + axis * Integer.BYTES);
    return code.integer(SpvOpIAdd, component(SpvBuiltInWorkgroupId, axis), base);
  }

  private int component(int builtIn, int axis) {
    int vector = module.vectorType(module.intType(), 3);
    return code.integer(
        SpvOpCompositeExtract,
        code.value(SpvOpLoad, vector, module.builtIn(builtIn, vector)),
        axis);
  }

  private void select(Ops.Select select) {
    int condition = values.id(select.condition());
    int[] types = shader.typesOf(select.results());
    int[] yes = values.ids(select.ifTrue());
    int[] no = values.ids(select.ifFalse());
    int[] chosen = new int[types.length];
    for (int i = 0; i < types.length; i++) {
      chosen[i] = yes[i] == no[i] ? yes[i] : code.select(types[i], condition, yes[i], no[i]);
    }
    values.define(select.result(), chosen);
  }

  private void call(Ops.Call call) {
    Function target = call.callee();
    if (shader.costs.of(target.body()).waits()) {
      throw new IllegalArgumentException(target.name() + " has a barrier, so it must be inlined");
    }
    FunctionEmitter callee = shader.function(target);
    int result =
        code.value(
            SpvOpFunctionCall,
            callee.resultType,
            Words.join(callee.id, values.ids(call.operands())));
    cuts.call(callee.cuts);
    code.branches.call(callee.code.branches);
    code.loops.call(callee.code.loops);
    faults.afterCall(callee.faults, call.position());
    int[] types = shader.typesOf(call.results());
    int[] results = new int[types.length];
    for (int i = 0; i < types.length; i++) {
      results[i] =
          types.length == 1 ? result : code.value(SpvOpCompositeExtract, types[i], result, i);
    }
    values.define(call.results(), results);
  }
}
