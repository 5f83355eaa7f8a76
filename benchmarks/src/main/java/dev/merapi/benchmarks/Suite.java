package dev.merapi.benchmarks;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The groups of workloads. */
enum Suite {
  LAUNCHES(Launches.WORKLOADS),
  OBJECTS(HostData.WORKLOADS),
  LOOPS(PlainLoops.WORKLOADS),
  GRIDS(TiledProduct.WORKLOADS),
  SAMPLES(SampleKernels.WORKLOADS),
  MATRICES(MatrixNests.WORKLOADS),
  SPELLINGS(Spellings.WORKLOADS),
  STENCILS(StencilNests.WORKLOADS),
  LIBRARY(Stream.concat(Library.WORKLOADS.stream(), DataJobs.WORKLOADS.stream()).toList()),
  TRANSFORMS(Transforms.WORKLOADS);

  private final List<Workload> workloads;

  Suite(List<Workload> workloads) {
    this.workloads = workloads;
  }

  List<Workload> workloads() {
    return workloads;
  }

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
