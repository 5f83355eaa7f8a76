package dev.merapi.samples.llama;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleBiFunction;

/** How a family of vocabularies cuts ordinary text into the strings of its tokens. */
interface Spelling {
  List<String> split(String text);

  /** Returns the UTF-8 bytes that a token's string stands for. */
  byte[] bytesOf(String token);

  /** Joins the neighbours of the lowest cost, the leftmost first, until every cost is infinite. */
  static List<String> merge(List<String> symbols, ToDoubleBiFunction<String, String> cost) {
    List<String> merged = new ArrayList<>(symbols);
    while (true) {
      int best = -1;
      double lowest = Double.POSITIVE_INFINITY;
      for (int left = 0; left + 1 < merged.size(); left++) {
        double here = cost.applyAsDouble(merged.get(left), merged.get(left + 1));
        if (here < lowest) {
          lowest = here;
          best = left;
        }
      }
      if (best < 0) {
        return merged;
      }
      merged.set(best, merged.get(best) + merged.remove(best + 1));
    }
  }
}
