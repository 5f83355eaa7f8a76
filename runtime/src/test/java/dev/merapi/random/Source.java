package dev.merapi.random;

/**
 * Turns a generated tree into two classes: the program, and a copy of it that reports to {@link
 * Observer}. The constants are the placeholders at which they differ.
 */
final class Source {
  static final String CLASS = "#class#";
  static final String WATCH = "#watch#";
  static final String WATCH_UPDATE = "#update#";
  static final String END_WATCH = "#updated#";
  static final String ITERATION = "#iteration#";
  static final String END_ITERATION = "#iterated#";
  static final String END_NEST = "#nested#";

  private static final String IMPORTS =
      "import dev.merapi.Call; import dev.merapi.kernel.*; import dev.merapi.random.Observer;\n";

  private Source() {}

  static String observedName(String name) {
    return name + "Observed";
  }

  static String program(String name, Node members) {
    return wrap(name, members.toString()).replaceAll("#[a-z]+#", "");
  }

  /** The copy goes on after a fault to the end of the nest, to find those of other iterations. */
  static String observed(String name, Node members) {
    return wrap(observedName(name), members.toString().replaceAll("public static Call<.*", ""))
        .replace(WATCH, "Observer.see")
        .replace(WATCH_UPDATE, "Observer.see(")
        .replace(END_WATCH, ")")
        .replace(ITERATION, "try {")
        .replace(END_ITERATION, "} catch (RuntimeException e) { Observer.fault(e); }")
        .replace(END_NEST, "if (Observer.hasFaults()) return 0;");
  }

  private static String wrap(String name, String members) {
    return IMPORTS + "public class " + name + " {\n" + members.replace(CLASS, name) + "}\n";
  }
}
