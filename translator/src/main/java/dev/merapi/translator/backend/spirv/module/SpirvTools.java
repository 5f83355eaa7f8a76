package dev.merapi.translator.backend.spirv.module;

import static org.lwjgl.util.shaderc.SPV.SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES;
import static org.lwjgl.util.shaderc.SPV.SPV_BINARY_TO_TEXT_OPTION_NO_HEADER;
import static org.lwjgl.util.shaderc.SPV.SPV_ENV_VULKAN_1_2;
import static org.lwjgl.util.shaderc.SPV.SPV_SUCCESS;
import static org.lwjgl.util.shaderc.SPV.spvBinaryToText;
import static org.lwjgl.util.shaderc.SPV.spvContextCreate;
import static org.lwjgl.util.shaderc.SPV.spvDiagnosticDestroy;
import static org.lwjgl.util.shaderc.SPV.spvTextDestroy;
import static org.lwjgl.util.shaderc.SPV.spvValidateBinary;

import java.nio.IntBuffer;
import org.lwjgl.BufferUtils;
import org.lwjgl.PointerBuffer;
import org.lwjgl.util.shaderc.SPVDiagnostic;
import org.lwjgl.util.shaderc.SPVText;

/**
 * Khronos' validator and disassembler, for tests and the command-line tool: drivers accept invalid
 * modules. Whoever uses this class brings lwjgl-shaderc, which translation does not need.
 */
public final class SpirvTools {
  private static final long CONTEXT = spvContextCreate(SPV_ENV_VULKAN_1_2);

  private SpirvTools() {}

  /** Fails, with the module's text, unless it is valid for Vulkan 1.2. */
  public static synchronized void validate(int[] module) {
    PointerBuffer diagnostic = BufferUtils.createPointerBuffer(1);
    if (spvValidateBinary(CONTEXT, direct(module), diagnostic) != SPV_SUCCESS) {
      throw new AssertionError("Invalid SPIR-V: " + take(diagnostic) + "\n" + disassemble(module));
    }
  }

  /** Returns the module as text, one instruction a line. */
  public static synchronized String disassemble(int[] module) {
    PointerBuffer result = BufferUtils.createPointerBuffer(1);
    PointerBuffer diagnostic = BufferUtils.createPointerBuffer(1);
    int options = SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES | SPV_BINARY_TO_TEXT_OPTION_NO_HEADER;
    if (spvBinaryToText(CONTEXT, direct(module), options, result, diagnostic) != SPV_SUCCESS) {
      throw new AssertionError("Unreadable SPIR-V: " + take(diagnostic));
    }
    SPVText text = SPVText.create(result.get(0));
    String assembly = text.strString();
    spvTextDestroy(text);
    return assembly;
  }

  private static IntBuffer direct(int[] module) {
    return BufferUtils.createIntBuffer(module.length).put(module).flip();
  }

  private static String take(PointerBuffer pointer) {
    SPVDiagnostic diagnostic = SPVDiagnostic.create(pointer.get(0));
    String message = diagnostic.errorString();
    spvDiagnosticDestroy(diagnostic);
    return message;
  }
}
