package dev.merapi.cli;

import dev.merapi.translator.diagnostics.TranslationObserver;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.attribute.Position;
import java.io.PrintWriter;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** Follows a kernel's loops through a translation, by their lines. */
final class LoopHistory implements TranslationObserver {
  private final Map<String, Function> stages = new LinkedHashMap<>();
  private final Map<String, Set<String>> remarks = new LinkedHashMap<>();

  @Override
  public void stage(String name, Function function) {
    boolean first = stages.isEmpty();
    stages.put(name, function);
    Set<String> gone = new HashSet<>(remarks.keySet());
    for (Instruction instruction : function.body().flatten()) {
      if (instruction.opcode().isLoop() || instruction.opcode() == Opcode.DISPATCH) {
        gone.remove(line(instruction.position()));
        if (first || remarks.containsKey(line(instruction.position()))) {
          remark(instruction.position(), name + ": " + form(instruction));
        }
      }
    }
    gone.forEach(line -> add(line, name + ": no loop of its own"));
  }

  private static String form(Instruction loop) {
    return switch (loop.opcode()) {
      case DISPATCH -> "a dispatch";
      case PARALLEL -> loop.results().isEmpty() ? "parallel" : "parallel, with reductions";
      case FOR -> "a serial, counted loop";
      default -> loop.isParallel() ? "marked @Parallel" : "a serial loop";
    };
  }

  @Override
  public void remark(Position position, String text) {
    add(line(position), text);
  }

  private void add(String line, String text) {
    remarks.computeIfAbsent(line, unused -> new LinkedHashSet<>()).add(text);
  }

  Map<String, Function> stages() {
    return stages;
  }

  void print(PrintWriter out) {
    remarks.forEach(
        (line, texts) -> {
          out.println("loop at " + line);
          texts.forEach(text -> out.println("  " + text));
        });
  }

  static String line(Position position) {
    Position own = position.outsideKernelApi();
    return own.file() == null ? own.className() + '.' + own.method() : own.location();
  }
}
