package dev.merapi.translator.diagnostics;

import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.attribute.Position;

/** Watches a translation, in order to explain it. */
public interface TranslationObserver {
  /** Ignores everything. */
  TranslationObserver NONE = new TranslationObserver() {};

  /** Sees the kernel as a stage leaves it. */
  default void stage(String name, Function kernel) {}

  /** Hears of a path that was left out, and of what a launch that reaches it throws. */
  default void trap(TranslationException diagnostic) {}

  /** Hears what was done to the loop at a position, or why something was not. */
  default void remark(Position loop, String text) {}
}
