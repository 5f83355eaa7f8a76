package dev.merapi.translator.backend.spirv.module;

/**
 * The ids that stand for an array. SPIR-V cannot choose between variables at run time, so a local
 * or shared array is known by a number.
 *
 * @param address where a global array begins
 * @param variable which {@link dev.merapi.translator.backend.spirv.ArrayVariable} it is, or zero
 *     for a global array
 * @param offset at which of that variable's elements it begins
 */
public record ArrayIds(int address, int length, int variable, int offset) {
  public static final int COUNT = 4;

  public static ArrayIds global(ModuleBuilder module, int address, int length) {
    return new ArrayIds(address, length, module.intConstant(0), module.intConstant(0));
  }

  public static ArrayIds of(int[] ids) {
    return new ArrayIds(ids[0], ids[1], ids[2], ids[3]);
  }

  public static int[] types(ModuleBuilder module) {
    int integer = module.intType();
    return new int[] {module.intType(Long.SIZE), integer, integer, integer};
  }

  public int[] toArray() {
    return new int[] {address, length, variable, offset};
  }
}
