package dev.merapi.benchmarks;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The program that times each workload in CUDA. */
record CudaBaseline(Path binary) {
  private static final String MAIN = "main.cu";
  static final List<String> INCLUDED =
      List.of(
          "harness.cuh", "loops.cuh", "samples.cuh", "matrices.cuh", "stencils.cuh", "library.cuh");

  /**
   * What CUDA did for one case.
   *
   * @param magnitude as in {@link Digest}, to show that it computed the same thing
   */
  record Result(double micros, double magnitude) {}

  /** Compiles the baseline for this machine's GPU, into a folder that goes at exit. */
  static CudaBaseline compile() throws IOException {
    if (!Processes.output(List.of("nvidia-smi", "--list-gpus")).contains("GPU")) {
      throw new IOException("there is no NVIDIA GPU");
    }
    Path folder = Files.createTempDirectory("merapi-cuda");
    folder.toFile().deleteOnExit();
    for (String header : INCLUDED) {
      extract(header, folder);
    }
    Path binary = folder.resolve("baseline");
    binary.toFile().deleteOnExit();
    String source = extract(MAIN, folder).toString();
    Processes.output(
        List.of("nvcc", "-O3", "-arch=native", "-std=c++17", source, "-o", binary.toString()));
    return new CudaBaseline(binary);
  }

  private static Path extract(String name, Path folder) throws IOException {
    Path file = folder.resolve(name);
    try (InputStream source = CudaBaseline.class.getResourceAsStream("cuda/" + name)) {
      Files.copy(requireNonNull(source), file);
    }
    file.toFile().deleteOnExit();
    return file;
  }

  /** Returns the results by the cases' names. */
  Map<String, Result> run(List<Workload.Case> cases, Timer timer) throws IOException {
    List<String> command = command(Double.toString(timer.seconds()));
    cases.stream()
        .filter(each -> each.workload().hasCuda())
        .forEach(each -> command.add(each.name()));
    Map<String, Result> results = new HashMap<>();
    for (String line : Processes.output(command).lines().toList()) {
      String[] words = line.split(" ", -1);
      results.put(words[0], new Result(Double.parseDouble(words[1]), Double.parseDouble(words[2])));
    }
    return results;
  }

  List<String> command(String argument) {
    return new ArrayList<>(List.of(binary.toAbsolutePath().toString(), argument));
  }
}
