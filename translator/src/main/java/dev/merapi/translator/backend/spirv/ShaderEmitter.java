package dev.merapi.translator.backend.spirv;

import static org.lwjgl.util.spvc.Spv.SpvAddressingModelPhysicalStorageBuffer64;
import static org.lwjgl.util.spvc.Spv.SpvBuiltInWorkgroupSize;
import static org.lwjgl.util.spvc.Spv.SpvCapabilityFloat64;
import static org.lwjgl.util.spvc.Spv.SpvCapabilityInt64;
import static org.lwjgl.util.spvc.Spv.SpvCapabilityPhysicalStorageBufferAddresses;
import static org.lwjgl.util.spvc.Spv.SpvCapabilityShader;
import static org.lwjgl.util.spvc.Spv.SpvDecorationBuiltIn;
import static org.lwjgl.util.spvc.Spv.SpvExecutionModeLocalSize;
import static org.lwjgl.util.spvc.Spv.SpvOpFunctionCall;
import static org.lwjgl.util.spvc.Spv.SpvOpShiftRightLogical;
import static org.lwjgl.util.spvc.Spv.SpvOpSpecConstantComposite;
import static org.lwjgl.util.spvc.Spv.SpvSelectionControlMaskNone;

import dev.merapi.translator.analysis.cost.Costs;
import dev.merapi.translator.analysis.cost.Nesting;
import dev.merapi.translator.analysis.dataflow.Provenance;
import dev.merapi.translator.backend.spirv.module.ArrayIds;
import dev.merapi.translator.backend.spirv.module.FunctionBuilder;
import dev.merapi.translator.backend.spirv.module.ModuleBuilder;
import dev.merapi.translator.backend.spirv.module.Words;
import dev.merapi.translator.hardware.Feature;
import dev.merapi.translator.hardware.Target;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Position;
import dev.merapi.translator.ir.attribute.Quirk;
import dev.merapi.translator.ir.attribute.SubgroupUse;
import dev.merapi.translator.ir.collect.NodeMap;
import dev.merapi.translator.ir.type.Type;
import dev.merapi.translator.numerics.lowering.QuirkProbe;
import dev.merapi.translator.numerics.lowering.Replacement;
import dev.merapi.translator.program.Abi;
import dev.merapi.translator.program.Shader;
import dev.merapi.translator.program.ShaderCode;
import dev.merapi.translator.program.ShaderSize;
import dev.merapi.translator.program.Size;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntSupplier;

/**
 * Emits one shader's module, and holds what its functions share.
 *
 * <p>Input: a function over the launch's arguments, from {@link
 * dev.merapi.translator.outline.Capture}, whose numbers have been lowered so that each arithmetic
 * opcode means the bare SPIR-V instruction.
 */
public final class ShaderEmitter {
  /** Whether modules name their functions and carry source lines, for debuggers and profilers. */
  private static final String DEBUG_PROPERTY = "merapi.debug";

  final ModuleBuilder module = new ModuleBuilder();

  final boolean debug = Boolean.getBoolean(DEBUG_PROPERTY);
  final Function body;
  final Costs costs;
  final ShaderSize size;
  final Shader.Signature signature;
  final Provenance provenance;
  final Parameters parameters;
  final Nesting nesting;
  final StatusEmitter status;
  final Votes votes;
  final MemoryModel memoryModel;
  final GlobalMemory globalMemory;

  private final Target target;
  private final Map<Feature, ShaderCode.Requirement> requirements = new EnumMap<>(Feature.class);
  private final Set<Quirk> quirks = EnumSet.noneOf(Quirk.class);
  private final List<Size> sharedBytes = new ArrayList<>();
  private final Map<Function, FunctionEmitter> functions = new HashMap<>();
  private final Map<Value, ArrayVariable> variables = new NodeMap<>();

  /** The line being emitted, which is blamed for the features that are needed. */
  private Position position;

  private boolean hasUncountedLoop;
  private SubgroupUse subgroups = SubgroupUse.NONE;

  public ShaderEmitter(
      Function body,
      Shader.Signature signature,
      BitSet unchanging,
      Target target,
      boolean isBounded) {
    this.body = body;
    this.signature = signature;
    this.target = target;
    position = signature.position();
    provenance = new Provenance(body);
    size = SizeEstimator.estimate(body);

    module.capability(SpvCapabilityShader);
    module.capability(SpvCapabilityInt64);
    module.capability(SpvCapabilityPhysicalStorageBufferAddresses);
    memoryModel = new MemoryModel(this);
    parameters = new Parameters(this, signature);
    status = new StatusEmitter(this);
    votes = new Votes(this, target);
    // A group with barriers can decline to start only through a flag.
    costs = new Costs(isBounded && votes.hasRoomForFlag());
    nesting = new Nesting(body, costs);
    globalMemory = new GlobalMemory(this, unchanging);
  }

  /** Emits the module, given the lines whose doubles were lowered to integers. */
  public ShaderCode emit(List<String> softwareDoubles) {
    FunctionEmitter main = function(body);
    new EntryPoint(this, main).emit();
    declareGroupSize();
    int[] spirv =
        module.assemble(
            Abi.ENTRY_POINT, SpvAddressingModelPhysicalStorageBuffer64, memoryModel.number());
    return new ShaderCode(
        spirv,
        new ShaderCode.Traits(
            main.faults.sites(),
            List.copyOf(requirements.values()),
            quirks,
            List.copyOf(sharedBytes),
            subgroups,
            Math.max(main.code.branches.deepest, main.code.loops.deepest),
            costs.of(body.body()).weight(),
            size,
            softwareDoubles));
  }

  private void declareGroupSize() {
    int[] literals = new int[3];
    int[] constants = new int[3];
    boolean fixed = true;
    for (int axis = 0; axis < 3; axis++) {
      literals[axis] = (int) signature.groupSize().get(axis).factor();
      fixed &= signature.groupSize().get(axis).isConstant();
    }
    module.executionMode(Words.join(SpvExecutionModeLocalSize, literals));
    if (!fixed) {
      // LocalSizeId needs Vulkan 1.3. This built-in overrides the mode on every version.
      for (int axis = 0; axis < 3; axis++) {
        constants[axis] = parameters.constant(signature.groupSize().get(axis));
      }
      int size =
          module.distinctConstant(
              SpvOpSpecConstantComposite, module.vectorType(module.intType(), 3), constants);
      module.decorate(size, SpvDecorationBuiltIn, SpvBuiltInWorkgroupSize);
    }
  }

  /** Emits a function, unless that has been done. */
  FunctionEmitter function(Function function) {
    FunctionEmitter emitter = functions.get(function);
    if (emitter == null) {
      Position caller = position;
      emitter = new FunctionEmitter(this, function);
      functions.put(function, emitter);
      emitter.emit();
      position = caller;
    }
    return emitter;
  }

  /** The variable for a local or shared array; {@code code} is a function that uses it. */
  ArrayVariable variable(Value root, FunctionBuilder code) {
    ArrayVariable variable = variables.get(root);
    if (variable == null) {
      variable = new ArrayVariable(this, root, variables.size() + 1, code);
      variables.put(root, variable);
    }
    return variable;
  }

  void at(Position position) {
    this.position = position;
  }

  /** The type of a scalar. */
  int type(Type type) {
    if (type == Type.F64) {
      require(Feature.FLOAT64, SpvCapabilityFloat64);
    }
    int bits = type.kind().bytes() * Byte.SIZE;
    if (type.isReference()) {
      throw new IllegalArgumentException("a device cannot hold a " + type);
    }
    return type == Type.BOOL
        ? module.boolType()
        : type.isFloating() ? module.floatType(bits) : module.intType(bits);
  }

  /** The types of the ids that {@link Values} holds for values of these types. */
  int[] types(List<Type> types) {
    Words all = new Words();
    for (Type type : types) {
      all.append(type.isArray() ? ArrayIds.types(module) : new int[] {type(type)});
    }
    return all.toArray();
  }

  int[] typesOf(List<Value> values) {
    return types(Value.types(values));
  }

  boolean has(Feature feature) {
    return target.has(feature);
  }

  /** Declares a capability, and records that the current line needs the feature behind it. */
  void require(Feature feature, int capability) {
    if (!requirements.containsKey(feature)) {
      requirements.put(feature, new ShaderCode.Requirement(feature, position));
    }
    module.capability(capability);
  }

  /** The boolean that says whether the driver has a quirk. */
  int quirk(Quirk quirk) {
    quirks.add(quirk);
    return module.specialisedFlag(quirk.ordinal());
  }

  /** Whether this shader is the self-test, which must meet the driver's own instructions. */
  boolean isProbe() {
    return signature.position().className().equals(QuirkProbe.CLASS_NAME);
  }

  /** The result of an instruction, or of its replacement if the self-test finds it wrong. */
  int orReplacement(
      FunctionBuilder code, Replacement replacement, int[] operands, IntSupplier instruction) {
    if (isProbe()) {
      return instruction.getAsInt();
    }
    int type = type(replacement.result());
    int callee = function(replacement.function()).id;
    return code.ifElse(
            quirk(replacement.quirk()),
            SpvSelectionControlMaskNone,
            new int[] {type},
            () -> new int[] {instruction.getAsInt()},
            () -> new int[] {code.value(SpvOpFunctionCall, type, Words.join(callee, operands))})[0];
  }

  /** An integer zero that no driver can see to be one: the sign of the site base. */
  int hiddenZero(FunctionBuilder code) {
    return code.withConstant(
        SpvOpShiftRightLogical, parameters.pushed(code, Abi.SITE_BASE), Integer.SIZE - 1);
  }

  void assume(SubgroupUse use) {
    subgroups = use;
  }

  void reserveShared(Size bytes) {
    sharedBytes.add(bytes);
  }

  /** Notes a loop that the emitter made up itself. */
  void noteUncountedLoop() {
    hasUncountedLoop = true;
  }

  boolean hasUncountedLoop() {
    return hasUncountedLoop || costs.of(body.body()).uncounted();
  }
}
