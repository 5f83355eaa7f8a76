package dev.merapi.translator.spirv;

/**
 * The ids that stand for an array. SPIR-V cannot choose between variables at run time, so a local
 * or shared array is known by a number.
 *
 * @param address where a global array begins
 * @param variable which {@link ArrayVariable} it is, or zero for a global array
 * @param offset at which of that variable's elements it begins
 */
record ArrayIds(int address, int length, int variable, int offset) {
  static final int COUNT = 4;

  static ArrayIds global(ModuleBuilder module, int address, int length) {
    return new ArrayIds(address, length, module.intConstant(0), module.intConstant(0));
  }

  static ArrayIds of(int[] ids) {
    return new ArrayIds(ids[0], ids[1], ids[2], ids[3]);
  }

  static int[] types(ModuleBuilder module) {
    int integer = module.intType();
    return new int[] {module.intType(Long.SIZE), integer, integer, integer};
  }

  int[] toArray() {
    return new int[] {address, length, variable, offset};
  }
}
