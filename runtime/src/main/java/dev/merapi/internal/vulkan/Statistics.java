package dev.merapi.internal.vulkan;

import static org.lwjgl.vulkan.KHRPipelineExecutableProperties.VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_BOOL32_KHR;
import static org.lwjgl.vulkan.KHRPipelineExecutableProperties.VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_FLOAT64_KHR;
import static org.lwjgl.vulkan.KHRPipelineExecutableProperties.vkGetPipelineExecutableStatisticsKHR;

import java.nio.IntBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.vulkan.VkPipelineExecutableInfoKHR;
import org.lwjgl.vulkan.VkPipelineExecutableStatisticKHR;

/** What a driver tells of the machine code that it made for a pipeline, such as its registers. */
public final class Statistics {
  /** Set before a device opens, this makes it keep statistics. */
  public static final String PROPERTY = "merapi.statistics";

  private Statistics() {}

  /** Whether a device was opened to keep statistics, and can. */
  static boolean areKept(VulkanDevice device) {
    return device.handle().getCapabilities().VK_KHR_pipeline_executable_properties;
  }

  /** The driver's own names and values; empty if it keeps none. */
  static Map<String, String> of(VulkanDevice device, long pipeline) {
    Map<String, String> statistics = new LinkedHashMap<>();
    if (!areKept(device)) {
      return statistics;
    }
    String call = "vkGetPipelineExecutableStatisticsKHR";
    try (MemoryStack stack = MemoryStack.stackPush()) {
      var executable = VkPipelineExecutableInfoKHR.calloc(stack).sType$Default().pipeline(pipeline);
      IntBuffer count = stack.callocInt(1);
      device.check(
          vkGetPipelineExecutableStatisticsKHR(device.handle(), executable, count, null), call);
      var all = VkPipelineExecutableStatisticKHR.create(count.get(0));
      all.forEach(VkPipelineExecutableStatisticKHR::sType$Default);
      device.check(
          vkGetPipelineExecutableStatisticsKHR(device.handle(), executable, count, all), call);
      all.forEach(statistic -> statistics.put(statistic.nameString(), value(statistic)));
    }
    return statistics;
  }

  private static String value(VkPipelineExecutableStatisticKHR statistic) {
    return switch (statistic.format()) {
      case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_BOOL32_KHR ->
          String.valueOf(statistic.value().b32());
      case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_FLOAT64_KHR ->
          String.valueOf(statistic.value().f64());
      default -> String.valueOf(statistic.value().i64());
    };
  }
}
