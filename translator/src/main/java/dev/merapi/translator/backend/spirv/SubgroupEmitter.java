package dev.merapi.translator.backend.spirv;

import static org.lwjgl.util.spvc.Spv.SpvCapabilityGroupNonUniform;
import static org.lwjgl.util.spvc.Spv.SpvCapabilityGroupNonUniformArithmetic;
import static org.lwjgl.util.spvc.Spv.SpvCapabilityGroupNonUniformBallot;
import static org.lwjgl.util.spvc.Spv.SpvCapabilityGroupNonUniformClustered;
import static org.lwjgl.util.spvc.Spv.SpvCapabilityGroupNonUniformShuffle;
import static org.lwjgl.util.spvc.Spv.SpvCapabilityGroupNonUniformVote;
import static org.lwjgl.util.spvc.Spv.SpvCapabilityShader;
import static org.lwjgl.util.spvc.Spv.SpvExecutionModeMaximallyReconvergesKHR;
import static org.lwjgl.util.spvc.Spv.SpvGroupOperationClusteredReduce;
import static org.lwjgl.util.spvc.Spv.SpvGroupOperationExclusiveScan;
import static org.lwjgl.util.spvc.Spv.SpvGroupOperationInclusiveScan;
import static org.lwjgl.util.spvc.Spv.SpvGroupOperationReduce;
import static org.lwjgl.util.spvc.Spv.SpvOpCompositeExtract;
import static org.lwjgl.util.spvc.Spv.SpvOpGroupNonUniformAll;
import static org.lwjgl.util.spvc.Spv.SpvOpGroupNonUniformAny;
import static org.lwjgl.util.spvc.Spv.SpvOpGroupNonUniformBallot;
import static org.lwjgl.util.spvc.Spv.SpvOpGroupNonUniformBitwiseAnd;
import static org.lwjgl.util.spvc.Spv.SpvOpGroupNonUniformBitwiseOr;
import static org.lwjgl.util.spvc.Spv.SpvOpGroupNonUniformBitwiseXor;
import static org.lwjgl.util.spvc.Spv.SpvOpGroupNonUniformBroadcast;
import static org.lwjgl.util.spvc.Spv.SpvOpGroupNonUniformBroadcastFirst;
import static org.lwjgl.util.spvc.Spv.SpvOpGroupNonUniformElect;
import static org.lwjgl.util.spvc.Spv.SpvOpGroupNonUniformFAdd;
import static org.lwjgl.util.spvc.Spv.SpvOpGroupNonUniformFMul;
import static org.lwjgl.util.spvc.Spv.SpvOpGroupNonUniformIAdd;
import static org.lwjgl.util.spvc.Spv.SpvOpGroupNonUniformIMul;
import static org.lwjgl.util.spvc.Spv.SpvOpGroupNonUniformSMax;
import static org.lwjgl.util.spvc.Spv.SpvOpGroupNonUniformSMin;
import static org.lwjgl.util.spvc.Spv.SpvOpGroupNonUniformShuffle;
import static org.lwjgl.util.spvc.Spv.SpvOpGroupNonUniformShuffleXor;
import static org.lwjgl.util.spvc.Spv.SpvScopeSubgroup;

import dev.merapi.translator.backend.spirv.module.FunctionBuilder;
import dev.merapi.translator.backend.spirv.module.ModuleBuilder;
import dev.merapi.translator.backend.spirv.module.Words;
import dev.merapi.translator.hardware.Feature;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.attribute.SubgroupOperation;
import dev.merapi.translator.ir.type.Type;

/** Emits the operations across the lanes of a subgroup. */
final class SubgroupEmitter {
  private final ShaderEmitter shader;
  private final ModuleBuilder module;
  private final FunctionBuilder code;
  private final Values values;

  SubgroupEmitter(FunctionEmitter function) {
    shader = function.shader;
    module = function.module;
    code = function.code;
    values = function.values;
  }

  void emit(Ops.Subgroup instruction) {
    SubgroupOperation operation = instruction.operation();
    // Without it, only code that all lanes reach is sure to find them together.
    if (operation.divergent() || shader.has(Feature.MAXIMAL_RECONVERGENCE)) {
      shader.require(Feature.MAXIMAL_RECONVERGENCE, SpvCapabilityShader);
      module.extension("SPV_KHR_maximal_reconvergence");
      module.executionMode(SpvExecutionModeMaximallyReconvergesKHR);
    }
    switch (operation.action()) {
      case BARRIER -> shader.memoryModel.barrier(code, SpvScopeSubgroup, true);
      case BALLOT -> ballot(instruction);
      default -> values.define(instruction.result(), value(instruction, operation));
    }
  }

  private void ballot(Ops.Subgroup instruction) {
    module.capability(SpvCapabilityGroupNonUniformBallot);
    int words =
        code.value(
            SpvOpGroupNonUniformBallot,
            module.vectorType(module.intType(), 4),
            scope(),
            values.id(instruction.operand(0)));
    for (int word = 0; word < 4; word++) {
      values.define(
          instruction.results().get(word), code.integer(SpvOpCompositeExtract, words, word));
    }
  }

  private int value(Ops.Subgroup instruction, SubgroupOperation operation) {
    return switch (operation.action()) {
      case ELECT -> across(instruction, SpvOpGroupNonUniformElect, SpvCapabilityGroupNonUniform);
      case ALL -> across(instruction, SpvOpGroupNonUniformAll, SpvCapabilityGroupNonUniformVote);
      case ANY -> across(instruction, SpvOpGroupNonUniformAny, SpvCapabilityGroupNonUniformVote);
      case FIRST ->
          across(
              instruction, SpvOpGroupNonUniformBroadcastFirst, SpvCapabilityGroupNonUniformBallot);
      case SHUFFLE ->
          instruction.lane().isConstant()
              ? across(
                  instruction, SpvOpGroupNonUniformBroadcast, SpvCapabilityGroupNonUniformBallot)
              : across(
                  instruction, SpvOpGroupNonUniformShuffle, SpvCapabilityGroupNonUniformShuffle);
      case SHUFFLE_XOR ->
          across(instruction, SpvOpGroupNonUniformShuffleXor, SpvCapabilityGroupNonUniformShuffle);
      case REDUCE -> arithmetic(instruction, operation, SpvGroupOperationReduce);
      case INCLUSIVE_SCAN -> arithmetic(instruction, operation, SpvGroupOperationInclusiveScan);
      case EXCLUSIVE_SCAN -> arithmetic(instruction, operation, SpvGroupOperationExclusiveScan);
      case CLUSTERED_REDUCE -> arithmetic(instruction, operation, SpvGroupOperationClusteredReduce);
      case BARRIER, AGREE, BALLOT ->
          throw new IllegalArgumentException("no single value: " + instruction);
    };
  }

  private int arithmetic(Ops.Subgroup instruction, SubgroupOperation operation, int group) {
    boolean floating = instruction.result().type().isFloating();
    int opcode =
        switch (operation.combiner()) {
          case ADD -> floating ? SpvOpGroupNonUniformFAdd : SpvOpGroupNonUniformIAdd;
          case MUL -> floating ? SpvOpGroupNonUniformFMul : SpvOpGroupNonUniformIMul;
          case MIN -> SpvOpGroupNonUniformSMin;
          case MAX -> SpvOpGroupNonUniformSMax;
          case AND -> SpvOpGroupNonUniformBitwiseAnd;
          case OR -> SpvOpGroupNonUniformBitwiseOr;
          case XOR -> SpvOpGroupNonUniformBitwiseXor;
        };
    if (group == SpvGroupOperationClusteredReduce) {
      shader.require(Feature.SUBGROUP_CLUSTERS, SpvCapabilityGroupNonUniformClustered);
      return across(instruction, opcode, SpvCapabilityGroupNonUniformClustered, group);
    }
    return across(instruction, opcode, SpvCapabilityGroupNonUniformArithmetic, group);
  }

  private int across(Ops.Subgroup instruction, int opcode, int capability, int... literals) {
    Type type = instruction.result().type();
    module.capability(capability);
    if (type == Type.I64) {
      shader.require(Feature.SUBGROUP_INT64, capability);
    }
    return code.value(
        opcode,
        shader.type(type),
        Words.join(Words.join(scope(), literals), values.ids(instruction.operands())));
  }

  private int scope() {
    return module.intConstant(SpvScopeSubgroup);
  }
}
