package dev.merapi.translator.diagnostics;

/**
 * Every reason to refuse a kernel. A code is never reused, each has a test and a row in
 * docs/diagnostics.md, and the texts speak of the user's Java. {@code {}} stands for an argument.
 */
public enum Diagnostic {
  // Class files and limits.
  CLASS_MISSING(
      1,
      "the class file of {} cannot be found",
      "Load the class from a jar or a folder, by a loader that serves class files as resources."),
  CLASS_UNREADABLE(
      2,
      "the class file of {} cannot be read: {}",
      "Compile it for an earlier Java release, or use a newer Merapi."),
  MEMBER_MISSING(
      3, "{} does not exist", "Recompile the kernel against the classes that it runs with."),
  CLASS_UNKNOWN(
      4,
      "the class of this {} is known only at launch",
      "Nothing is wrong: the kernel is translated when it is first launched."),
  UNSTRUCTURED(
      5,
      "{} has jumps that no Java source gives, such as a loop with two entries",
      "Keep kernels away from obfuscators and coroutines."),
  TOO_DEEP(
      6,
      "branches, loops and calls nest more than {} deep",
      "Flatten the code, or put the cases in a table."),
  TOO_LARGE(
      7,
      "the kernel has more than {} {} once its calls are expanded",
      "Use loops in place of repeated calls, or split it into several launches."),
  TOO_COMPLEX(
      8,
      "following the kernel's objects through its calls, branches and loops takes too long",
      "Keep the data in arrays, use indices in place of references, and nest fewer loops."),
  SHADER_TOO_LARGE(
      9,
      "this parallel code has {} operations once its calls are expanded, and the driver of {} takes too long over more than {}",
      "Use loops in place of repeated calls, or split it into several launches."),

  // The language.
  RECURSION(
      10,
      "{} calls itself more deeply than a kernel can",
      "Write a loop instead, or make the call the last thing that a static, private or final method does."),
  UNSUPPORTED_CALL(
      11,
      "{} cannot run on a GPU",
      "Call it before or after the launch, and pass numbers or arrays."),
  INPUT_OUTPUT(
      12,
      "{} does input or output, which a GPU cannot",
      "Do that before or after the launch. A kernel can only print, to System.out and System.err."),
  STRING(
      13,
      "a kernel can read only constant strings, and build one only to print or to throw it",
      "Pass the text as a char[] or a byte[], and build strings after the launch."),
  LOCK(
      14,
      "a kernel cannot take locks or use threads",
      "Use @Reduce or Atomic for what iterations share."),
  RANDOM(
      15,
      "{} draws from a generator that all iterations would share",
      "Derive a seed from the index, as in new SplittableRandom(seed + i)."),
  CATCH(
      16,
      "this code can throw {} to a handler that a kernel cannot reach from here",
      "Put the try inside the @Parallel loop or the grid kernel, or around the launch."),
  EXCEPTION(
      17,
      "the host cannot make this exception, since it needs {}",
      "Make it from numbers, strings and objects that the kernel only reads, and catch it around the launch."),
  REFERENCE_STORE(
      18,
      "a kernel cannot store a reference to {} in {}",
      "Store numbers, enums or records of these in an array, or copy into what is already there."),
  ESCAPING_OBJECT(
      19,
      "a kernel cannot return this {}",
      "Return a number, an array, an enum or a record of these."),
  UNBOUNDED_OBJECTS(
      20,
      "this loop keeps more objects with each iteration, or follows links between them",
      "Keep the data in arrays, and use indices in place of references."),
  ARRAY_SIZE(
      21,
      "this array needs {}",
      "Give it a small length, such as a constant or Math.min(n, 64), or allocate it before the loop."),
  IDENTITY(
      22,
      "the identity of this {} is not known here, as a kernel copies it by value",
      "Compare with equals(), or compare fields or indices."),
  CHANGING_CONSTRUCTOR(
      23,
      "the constructor of {} {}, so the record cannot leave the kernel",
      "Move that work to a static factory method."),
  OPAQUE_LAMBDA(
      24,
      "the code of this {} lambda cannot be found",
      "Write the lambda inside the kernel, or let its interface extend Serializable. In Kotlin, make the function that takes it inline."),
  MISPLACED_PARALLEL(
      25,
      "@Parallel is on a variable that counts no loop",
      "Put it on the counter of a for loop, or on the element of a for-each over an array."),
  UNSUPPORTED(26, "a kernel cannot use {}", "Do that before or after the launch."),
  SERIAL_SORT(
      27,
      "Arrays.sort outside a @Parallel loop would sort in one invocation",
      "Use GpuArrays.sort, which a kernel may call."),

  // Parallel loops and reductions.
  NO_PARALLEL_LOOP(
      30,
      "this launch reaches no @Parallel loop and no Grid, so nothing in it would run on the GPU",
      "Mark a loop's counter, as in for (@Parallel int i = 0; i < n; i++), or call it directly."),
  PARALLEL_FORM(
      31,
      "this @Parallel loop has no int or long counter with an invariant bound and step",
      "Write for (@Parallel int i = start; i < end; i += step), and change none of them inside."),
  PARALLEL_EXIT(
      32,
      "a break, a return or a condition that is no bound leaves this @Parallel loop early",
      "Use continue to skip an iteration, and a @Reduce minimum to find the first match."),
  PARALLEL_DEPTH(
      33,
      "more than three @Parallel loops nest here",
      "Leave the innermost one serial, or merge two of them into one."),
  CARRIED_LOCAL(
      34,
      "a local variable carries a value from one iteration of a @Parallel loop to the next",
      "Compute it from the counter, or mark it @Reduce if it is a sum, a minimum or the like."),
  CARRIED_FIELD(
      35,
      "the iterations of a @Parallel loop or a Grid all assign the field {}",
      "Accumulate in a @Reduce local and assign the field afterwards, or use an array."),
  NOT_A_REDUCTION(
      36,
      "the updates of {} are not associative, so @Reduce cannot reorder them",
      "Use one of +, *, min, max, &, | and ^ throughout, in the variable's own type."),
  PARTIAL_VALUE(
      37,
      "the partial value of {} is used inside the @Parallel loop that reduces it",
      "Use it after the loop. For running totals, use GpuArrays.prefixSum."),
  DEPENDENCE(
      38,
      "iterations of a @Parallel loop depend on each other: {}",
      "Write to a second array, or mark the array @Reduce if the iterations accumulate into it."),
  INDIRECT_UPDATE(
      39,
      "iterations of a @Parallel loop update an array at an index read from memory, and may race",
      "Mark the array @Reduce, or write @Parallel(disjoint = true) if no two indices are equal."),
  HOST_OBJECT(
      40,
      "a @Parallel loop or a Grid uses an object here that differs between its iterations",
      "Read the fields that it needs into locals or arrays before the loop."),
  DIVERGENT_BARRIER(
      60,
      "not every invocation of the group reaches this barrier",
      "Move it out of the condition or loop that differs between them, and before any early return."),
  DIVERGENT_SHARED_ARRAY(
      61,
      "not every invocation of the group makes this shared array",
      "Make it at the start of the kernel."),
  SHARED_LENGTH(
      62,
      "the length of this shared array, or the value of this constant, is not known before the kernel starts",
      "Compute it from constants, the kernel's arguments and the local size."),
  SHARED_ARRAY_KEPT(
      63,
      "a shared array that this loop makes is kept for its next iteration",
      "Make two arrays before the loop, and swap them."),
  DIVERGENT_MATRIX(
      64,
      "the lanes of a subgroup may not all reach this matrix operation with the same arguments",
      "Compute conditions and offsets from Subgroup.index(), or pass them through broadcastFirst."),
  UNCLEAR_REJOINING(
      65,
      "the bytecode does not show whether this subgroup operation is inside the loop before it, or after it",
      "To run it after the loop, end a while (true) with `if (done) break;`. To run it inside, set a flag there and loop on `while (!done)`."),
  GRID_CONSTANT(
      66,
      "{} must be a constant",
      "Write it with literals, in the kernel or in a method that the kernel calls."),
  GRID_SIGNATURE(
      67,
      "the grid kernel {} is not declared correctly",
      "Return void, give localSize one to three positive numbers, and subgroupSize a power of two up to 128."),
  NESTED_GRID(
      68,
      "a grid kernel cannot be launched from a @Parallel loop or from another grid kernel",
      "Launch it from serial code, or call it as a helper."),
  OUTSIDE_GRID(
      69,
      "this Grid is not one that a kernel is running on",
      "Launch the method with Gpu.launch(Kernels::method, grid, ...), and use the Grid that it receives."),
  GRID_WRITES_OBJECT(
      70, "the invocations of a grid all change one {}", "Keep what they write in arrays."),
  GRID_REDUCTION(
      71,
      "@Reduce has no effect in a grid kernel, so updates of {} would race",
      "Update it with Atomic.add and its like."),
  STRICT_MATH(
      80,
      "StrictMath.{} must give fdlibm's bits, which a kernel does not",
      "Call the same method of Math, which keeps the error bound of its Javadoc.");

  private final int number;
  private final String problem;
  private final String advice;

  Diagnostic(int number, String problem, String advice) {
    this.number = number;
    this.problem = problem;
    this.advice = advice;
  }

  /** The stable code, such as {@code MERAPI010}. */
  public String code() {
    return "MERAPI" + Integer.toString(1000 + number).substring(1);
  }

  /** What is wrong, with the arguments filled in. */
  public String problem(Object... arguments) {
    StringBuilder text = new StringBuilder();
    int done = 0;
    for (Object argument : arguments) {
      int hole = problem.indexOf("{}", done);
      if (hole >= 0) {
        text.append(problem, done, hole).append(argument);
        done = hole + 2;
      }
    }
    return text.append(problem, done, problem.length()).toString();
  }

  /** What to write instead. */
  public String advice() {
    return advice;
  }
}
