package dev.merapi.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.lwjgl.vulkan.VK12.*;

import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import org.lwjgl.PointerBuffer;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.system.MemoryUtil;
import org.lwjgl.vulkan.*;

/** A Vulkan program that knows nothing of Merapi: one device, and one buffer that it can see. */
final class OtherHost implements AutoCloseable {
  private static final int BYTES = 1 << 16;

  final ByteBuffer memory;
  final long address;

  private final MemoryStack stack = MemoryStack.create(1 << 20);
  private final PointerBuffer pointer = stack.mallocPointer(1);
  private final LongBuffer handle = stack.mallocLong(1);
  private final VkInstance instance;
  private final VkDevice device;
  private final long buffer;
  private final long allocation;

  OtherHost() {
    var application =
        VkApplicationInfo.calloc(stack).sType$Default().apiVersion(VK_API_VERSION_1_2);
    var info = VkInstanceCreateInfo.calloc(stack).sType$Default().pApplicationInfo(application);
    check(vkCreateInstance(info, null, pointer));
    instance = new VkInstance(pointer.get(0), info);
    vkEnumeratePhysicalDevices(instance, stack.ints(1), pointer);
    device = open(new VkPhysicalDevice(pointer.get(0), instance));
    var shape = VkBufferCreateInfo.calloc(stack).sType$Default().size(BYTES);
    buffer =
        created(
            vkCreateBuffer(
                device,
                shape.usage(
                    VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT),
                null,
                handle));
    allocation = allocate();
    check(vkBindBufferMemory(device, buffer, allocation, 0));
    check(vkMapMemory(device, allocation, 0, BYTES, 0, pointer));
    memory = pointer.getByteBuffer(0, BYTES);
    MemoryUtil.memSet(memory, 0);
    address =
        vkGetBufferDeviceAddress(
            device, VkBufferDeviceAddressInfo.calloc(stack).sType$Default().buffer(buffer));
  }

  private VkDevice open(VkPhysicalDevice physical) {
    var queues =
        VkDeviceQueueCreateInfo.calloc(1, stack).sType$Default().pQueuePriorities(stack.floats(1));
    var info =
        VkDeviceCreateInfo.calloc(stack)
            .sType$Default()
            .pNext(
                VkPhysicalDeviceVulkan12Features.calloc(stack)
                    .sType$Default()
                    .bufferDeviceAddress(true))
            .pEnabledFeatures(VkPhysicalDeviceFeatures.calloc(stack).shaderInt64(true))
            .pQueueCreateInfos(queues);
    check(vkCreateDevice(physical, info, null, pointer));
    return new VkDevice(pointer.get(0), physical, info);
  }

  private long allocate() {
    var properties = VkPhysicalDeviceMemoryProperties.calloc(stack);
    vkGetPhysicalDeviceMemoryProperties(device.getPhysicalDevice(), properties);
    int type = 0;
    while ((properties.memoryTypes(type).propertyFlags() & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT)
        == 0) {
      type++;
    }
    var flags =
        VkMemoryAllocateFlagsInfo.calloc(stack)
            .sType$Default()
            .flags(VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT);
    var info =
        VkMemoryAllocateInfo.calloc(stack)
            .sType$Default()
            .pNext(flags)
            .allocationSize(BYTES)
            .memoryTypeIndex(type);
    return created(vkAllocateMemory(device, info, null, handle));
  }

  /** Runs a shader, and waits for it. */
  void dispatch(byte[] spirv, String entryPoint, byte[] pushed, int groups) {
    var code =
        VkShaderModuleCreateInfo.calloc(stack)
            .sType$Default()
            .pCode(stack.malloc(Integer.BYTES, spirv.length).put(0, spirv));
    long module = created(vkCreateShaderModule(device, code, null, handle));
    var range =
        VkPushConstantRange.calloc(1, stack)
            .stageFlags(VK_SHADER_STAGE_COMPUTE_BIT)
            .size(pushed.length);
    long layout =
        created(
            vkCreatePipelineLayout(
                device,
                VkPipelineLayoutCreateInfo.calloc(stack).sType$Default().pPushConstantRanges(range),
                null,
                handle));
    var info = VkComputePipelineCreateInfo.calloc(1, stack).sType$Default().layout(layout);
    info.stage()
        .sType$Default()
        .stage(VK_SHADER_STAGE_COMPUTE_BIT)
        .module(module)
        .pName(stack.UTF8(entryPoint));
    long pipeline = created(vkCreateComputePipelines(device, VK_NULL_HANDLE, info, null, handle));
    long pool =
        created(
            vkCreateCommandPool(
                device, VkCommandPoolCreateInfo.calloc(stack).sType$Default(), null, handle));
    check(
        vkAllocateCommandBuffers(
            device,
            VkCommandBufferAllocateInfo.calloc(stack)
                .sType$Default()
                .commandPool(pool)
                .commandBufferCount(1),
            pointer));
    VkCommandBuffer commands = new VkCommandBuffer(pointer.get(0), device);
    check(vkBeginCommandBuffer(commands, VkCommandBufferBeginInfo.calloc(stack).sType$Default()));
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, stack.bytes(pushed));
    vkCmdDispatch(commands, groups, 1, 1);
    submit(commands);
    vkDestroyCommandPool(device, pool, null);
    vkDestroyPipeline(device, pipeline, null);
    vkDestroyPipelineLayout(device, layout, null);
    vkDestroyShaderModule(device, module, null);
  }

  private void submit(VkCommandBuffer commands) {
    var toHost =
        VkMemoryBarrier.calloc(1, stack)
            .sType$Default()
            .srcAccessMask(VK_ACCESS_SHADER_WRITE_BIT)
            .dstAccessMask(VK_ACCESS_HOST_READ_BIT);
    vkCmdPipelineBarrier(
        commands,
        VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
        VK_PIPELINE_STAGE_HOST_BIT,
        0,
        toHost,
        null,
        null);
    check(vkEndCommandBuffer(commands));
    vkGetDeviceQueue(device, 0, 0, pointer);
    VkQueue queue = new VkQueue(pointer.get(0), device);
    check(
        vkQueueSubmit(
            queue,
            VkSubmitInfo.calloc(stack).sType$Default().pCommandBuffers(stack.pointers(commands)),
            VK_NULL_HANDLE));
    check(vkQueueWaitIdle(queue));
  }

  private long created(int result) {
    check(result);
    return handle.get(0);
  }

  private static void check(int result) {
    assertThat(result).isEqualTo(VK_SUCCESS);
  }

  @Override
  public void close() {
    vkDestroyBuffer(device, buffer, null);
    vkFreeMemory(device, allocation, null);
    vkDestroyDevice(device, null);
    vkDestroyInstance(instance, null);
  }
}
