package dev.merapi.translator.hardware;

/** An optional ability of a device. Buffer addresses and 64-bit integers are always required. */
public enum Feature {
  FLOAT64("shaderFloat64"),
  STORAGE_8_BIT("storageBuffer8BitAccess"),
  STORAGE_16_BIT("storageBuffer16BitAccess"),
  ROUND_TO_EVEN_32("shaderRoundingModeRTEFloat32"),
  ROUND_TO_EVEN_64("shaderRoundingModeRTEFloat64"),
  PRESERVE_SPECIALS_32("shaderSignedZeroInfNanPreserveFloat32"),
  PRESERVE_SPECIALS_64("shaderSignedZeroInfNanPreserveFloat64"),
  SUBGROUP_CLUSTERS("VK_SUBGROUP_FEATURE_CLUSTERED_BIT"),
  SUBGROUP_INT64("shaderSubgroupExtendedTypes"),
  SUBGROUP_SIZE_CONTROL("subgroupSizeControl"),
  FULL_SUBGROUPS("computeFullSubgroups"),
  MAXIMAL_RECONVERGENCE("shaderMaximalReconvergence"),
  MEMORY_MODEL("vulkanMemoryModel"),
  MEMORY_MODEL_DEVICE_SCOPE("vulkanMemoryModelDeviceScope"),
  INTEGER_DOT_PRODUCT("shaderIntegerDotProduct"),
  FLOAT16("shaderFloat16"),
  INT8("shaderInt8"),
  INT16("shaderInt16"),
  COOPERATIVE_MATRIX("cooperativeMatrix"),
  BFLOAT16("shaderBFloat16Type"),
  BFLOAT16_MATRIX("shaderBFloat16CooperativeMatrix"),
  BUFFER_INT64_ATOMICS("shaderBufferInt64Atomics"),
  SHARED_INT64_ATOMICS("shaderSharedInt64Atomics"),
  BUFFER_FLOAT32_ATOMIC_ADD("shaderBufferFloat32AtomicAdd"),
  SHARED_FLOAT32_ATOMIC_ADD("shaderSharedFloat32AtomicAdd");

  private final String vulkanName;

  Feature(String vulkanName) {
    this.vulkanName = vulkanName;
  }

  /** The name in Vulkan's specification, for messages. */
  public String vulkanName() {
    return vulkanName;
  }
}
