package dev.merapi.translator.backend.spirv.module;

import static org.lwjgl.util.spvc.Spv.SpvDecorationBuiltIn;
import static org.lwjgl.util.spvc.Spv.SpvDecorationSpecId;
import static org.lwjgl.util.spvc.Spv.SpvExecutionModelGLCompute;
import static org.lwjgl.util.spvc.Spv.SpvMagicNumber;
import static org.lwjgl.util.spvc.Spv.SpvOpCapability;
import static org.lwjgl.util.spvc.Spv.SpvOpConstant;
import static org.lwjgl.util.spvc.Spv.SpvOpConstantFalse;
import static org.lwjgl.util.spvc.Spv.SpvOpConstantNull;
import static org.lwjgl.util.spvc.Spv.SpvOpConstantTrue;
import static org.lwjgl.util.spvc.Spv.SpvOpDecorate;
import static org.lwjgl.util.spvc.Spv.SpvOpEntryPoint;
import static org.lwjgl.util.spvc.Spv.SpvOpExecutionMode;
import static org.lwjgl.util.spvc.Spv.SpvOpExtInstImport;
import static org.lwjgl.util.spvc.Spv.SpvOpExtension;
import static org.lwjgl.util.spvc.Spv.SpvOpMemberDecorate;
import static org.lwjgl.util.spvc.Spv.SpvOpMemoryModel;
import static org.lwjgl.util.spvc.Spv.SpvOpName;
import static org.lwjgl.util.spvc.Spv.SpvOpSpecConstant;
import static org.lwjgl.util.spvc.Spv.SpvOpSpecConstantFalse;
import static org.lwjgl.util.spvc.Spv.SpvOpString;
import static org.lwjgl.util.spvc.Spv.SpvOpTypeBool;
import static org.lwjgl.util.spvc.Spv.SpvOpTypeFloat;
import static org.lwjgl.util.spvc.Spv.SpvOpTypeInt;
import static org.lwjgl.util.spvc.Spv.SpvOpTypePointer;
import static org.lwjgl.util.spvc.Spv.SpvOpTypeVector;
import static org.lwjgl.util.spvc.Spv.SpvOpTypeVoid;
import static org.lwjgl.util.spvc.Spv.SpvOpUndef;
import static org.lwjgl.util.spvc.Spv.SpvOpVariable;
import static org.lwjgl.util.spvc.Spv.SpvStorageClassInput;

import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Assembles a SPIR-V module with one compute entry point.
 *
 * <p>Types, constants, capabilities, extensions and execution modes may be asked for any number of
 * times, and are declared once. Nothing is declared that was not asked for.
 */
public final class ModuleBuilder {
  /** SPIR-V 1.5, which every Vulkan 1.2 device accepts. */
  private static final int VERSION = 1 << 16 | 5 << 8;

  private final Words capabilities = new Words();
  private final Words extensions = new Words();
  private final Words imports = new Words();
  private final Words modes = new Words();
  private final Words strings = new Words();
  private final Words names = new Words();
  private final Words decorations = new Words();
  private final Words globals = new Words();
  private final Words functions = new Words();
  private final Words interfaceVariables = new Words();
  private final Map<Key, Integer> declared = new HashMap<>(256);

  /** By their widths, the types that nearly every instruction asks for, once declared. */
  private final int[] intTypes = new int[Long.SIZE + 1];

  private final int[] floatTypes = new int[Long.SIZE + 1];
  private int boolType;

  private final BitSet declaredCapabilities = new BitSet();
  private final BitSet constants = new BitSet();

  private boolean hasVulkanMemoryModel;
  private int nextId = 1;
  private final int entryPoint = newId();

  public int newId() {
    return nextId++;
  }

  /** The id that the entry point's function must have. */
  public int entryPoint() {
    return entryPoint;
  }

  public void capability(int capability) {
    if (!declaredCapabilities.get(capability)) {
      declaredCapabilities.set(capability);
      capabilities.add(SpvOpCapability, capability);
    }
  }

  /** Declares a capability and the extension that defines it. */
  public void capability(int capability, String extension) {
    capability(capability);
    extension(extension);
  }

  /** From now on, a load or a store that others may see must say so. */
  public void useVulkanMemoryModel() {
    hasVulkanMemoryModel = true;
  }

  boolean hasVulkanMemoryModel() {
    return hasVulkanMemoryModel;
  }

  public void extension(String name) {
    addOnce(extensions, SpvOpExtension, Words.literal(name));
  }

  public void executionMode(int... modeAndLiterals) {
    addOnce(modes, SpvOpExecutionMode, Words.join(entryPoint, modeAndLiterals));
  }

  int instructionSet(String name) {
    return intern(imports, SpvOpExtInstImport, Words.literal(name));
  }

  public int string(String text) {
    return intern(strings, SpvOpString, Words.literal(text));
  }

  public void name(int id, String name) {
    names.add(SpvOpName, Words.join(id, Words.literal(name)));
  }

  public void decorate(int id, int... decorationAndLiterals) {
    decorations.add(SpvOpDecorate, Words.join(id, decorationAndLiterals));
  }

  public void decorateMember(int struct, int member, int... decorationAndLiterals) {
    decorations.add(
        SpvOpMemberDecorate, Words.join(new int[] {struct, member}, decorationAndLiterals));
  }

  /** Returns the type that {@code opcode} declares from {@code operands}. */
  public int type(int opcode, int... operands) {
    return intern(globals, opcode, operands);
  }

  /** Declares a type that is distinct from all others, so that it can be decorated. */
  public int distinctType(int opcode, int... operands) {
    int id = newId();
    globals.add(opcode, Words.join(id, operands));
    return id;
  }

  public int voidType() {
    return type(SpvOpTypeVoid);
  }

  public int boolType() {
    if (boolType == 0) {
      boolType = type(SpvOpTypeBool);
    }
    return boolType;
  }

  /** Integers have no sign here: each instruction says how it reads them. */
  public int intType(int bits) {
    if (intTypes[bits] == 0) {
      intTypes[bits] = type(SpvOpTypeInt, bits, 0);
    }
    return intTypes[bits];
  }

  public int intType() {
    return intType(Integer.SIZE);
  }

  public int floatType(int bits) {
    if (floatTypes[bits] == 0) {
      floatTypes[bits] = type(SpvOpTypeFloat, bits);
    }
    return floatTypes[bits];
  }

  public int vectorType(int component, int count) {
    return count == 1 ? component : type(SpvOpTypeVector, component, count);
  }

  public int pointerType(int storageClass, int pointee) {
    return type(SpvOpTypePointer, storageClass, pointee);
  }

  /** Returns the constant that {@code opcode} declares from {@code operands}. */
  public int constant(int opcode, int type, int... operands) {
    Key key = new Key(opcode, Words.join(type, operands));
    Integer id = declared.get(key);
    if (id == null) {
      id = distinctConstant(opcode, type, operands);
      declared.put(key, id);
    }
    return id;
  }

  public int boolConstant(boolean value) {
    return constant(value ? SpvOpConstantTrue : SpvOpConstantFalse, boolType());
  }

  public int intConstant(int value) {
    return constant(SpvOpConstant, intType(), value);
  }

  public int longConstant(long value) {
    return wideConstant(intType(Long.SIZE), value);
  }

  /** Returns a constant of a 64-bit type. */
  public int wideConstant(int type, long bits) {
    return constant(SpvOpConstant, type, (int) bits, (int) (bits >>> Integer.SIZE));
  }

  public int undefined(int type) {
    return constant(SpvOpUndef, type);
  }

  public int zero(int type) {
    return constant(SpvOpConstantNull, type);
  }

  /** Returns a boolean that the pipeline sets by its number, and that is false by default. */
  public int specialisedFlag(int number) {
    Key key = new Key(SpvOpSpecConstantFalse, new int[] {number});
    Integer id = declared.get(key);
    if (id == null) {
      id = distinctConstant(SpvOpSpecConstantFalse, boolType());
      decorate(id, SpvDecorationSpecId, number);
      declared.put(key, id);
    }
    return id;
  }

  /** Returns a 32-bit integer that the pipeline sets by its number. */
  public int specialisedSize(int number) {
    int id = distinctConstant(SpvOpSpecConstant, intType(), 1);
    decorate(id, SpvDecorationSpecId, number);
    return id;
  }

  /** Whether {@code id} is declared outside all functions, and so can be used in any block. */
  boolean isGlobal(int id) {
    return constants.get(id);
  }

  /** Declares a constant that is distinct from all others, so that it can be decorated. */
  public int distinctConstant(int opcode, int type, int... operands) {
    int id = newId();
    constants.set(id);
    globals.addValue(opcode, type, id, operands);
    return id;
  }

  /** Declares a variable outside all functions, with one initialiser or none. */
  public int variable(int storageClass, int type, int... initialiser) {
    int pointer = pointerType(storageClass, type);
    int id = distinctConstant(SpvOpVariable, pointer, Words.join(storageClass, initialiser));
    interfaceVariables.append(id);
    return id;
  }

  /** Returns the input variable for a built-in. */
  public int builtIn(int builtIn, int type) {
    Key key = new Key(SpvOpVariable, new int[] {builtIn});
    Integer id = declared.get(key);
    if (id == null) {
      id = variable(SpvStorageClassInput, type);
      decorate(id, SpvDecorationBuiltIn, builtIn);
      declared.put(key, id);
    }
    return id;
  }

  void addFunction(Words function) {
    functions.append(function);
  }

  public int[] assemble(String entryName, int addressingModel, int memoryModel) {
    Words module = new Words();
    module.append(SpvMagicNumber, VERSION, /* generator */ 0, nextId, /* reserved */ 0);
    module.append(capabilities);
    module.append(extensions);
    module.append(imports);
    module.add(SpvOpMemoryModel, addressingModel, memoryModel);
    int[] entry =
        Words.join(new int[] {SpvExecutionModelGLCompute, entryPoint}, Words.literal(entryName));
    module.add(SpvOpEntryPoint, Words.join(entry, interfaceVariables.toArray()));
    for (Words section : List.of(modes, strings, names, decorations, globals, functions)) {
      module.append(section);
    }
    return module.toArray();
  }

  private void addOnce(Words section, int opcode, int... operands) {
    if (declared.putIfAbsent(new Key(opcode, operands), 0) == null) {
      section.add(opcode, operands);
    }
  }

  private int intern(Words section, int opcode, int... operands) {
    Key key = new Key(opcode, operands);
    Integer id = declared.get(key);
    if (id == null) {
      id = newId();
      section.add(opcode, Words.join(id, operands));
      declared.put(key, id);
    }
    return id;
  }

  /** An instruction without its result id. */
  private record Key(int opcode, int[] operands) {
    @Override
    public boolean equals(Object other) {
      return other instanceof Key key
          && opcode == key.opcode
          && Arrays.equals(operands, key.operands);
    }

    @Override
    public int hashCode() {
      return 8191 * opcode + Arrays.hashCode(operands);
    }
  }
}
