// Times the benchmarks' workloads in CUDA, with its defaults: fused multiply-adds, no bounds checks.
//
//   nvcc -O3 -arch=native -std=c++17 main.cu -o baseline
//   baseline SECONDS NAME:SIZE...   prints "NAME:SIZE MICROSECONDS MAGNITUDE" for each
//   baseline cold-start             prints the microseconds to a first result
//   baseline early-launches         prints the median microseconds of launches 5 to 50
#include <algorithm>
#include <chrono>
#include <cstdio>

#include "library.cuh"
#include "loops.cuh"
#include "matrices.cuh"
#include "samples.cuh"
#include "stencils.cuh"

static double nowMicros() {
  auto now = std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::duration<double, std::micro>(now).count();
}

static void runAndWait(const Job& job) {
  job();
  check(cudaGetLastError());
  check(cudaDeviceSynchronize());
}

static double medianMicros(const Job& job, double seconds, size_t fewestRuns = 3) {
  std::vector<double> times;
  for (double end = nowMicros() + seconds * 1e6; times.size() < fewestRuns || nowMicros() < end;) {
    double start = nowMicros();
    runAndWait(job);
    times.push_back(nowMicros() - start);
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

static void report(const std::string& name, double seconds) {
  size_t colon = name.find(':');
  Data data;
  Job job = workloads.at(name.substr(0, colon))(data, std::stoi(name.substr(colon + 1)));
  runAndWait(job);
  double magnitude = data.magnitude();
  medianMicros(job, seconds / 4);  // Warming up: there is no JIT to wait for.
  std::printf("%s %f %.9e\n", name.c_str(), medianMicros(job, seconds), magnitude);
}

int main(int count, char** arguments) {
  if (count == 2 && arguments[1] == std::string("cold-start")) {
    double start = nowMicros();
    Data data;
    runAndWait(saxpyJob(data, 1024));
    std::printf("%f\n", nowMicros() - start);
  } else if (count == 2 && arguments[1] == std::string("early-launches")) {
    Data data;
    Job job = saxpyJob(data, 1024);
    medianMicros(job, 0, 4);
    std::printf("%f\n", medianMicros(job, 0, 46));
  }
  for (int i = 2; i < count; i++) {
    try {
      report(arguments[i], std::stod(arguments[1]));
    } catch (const std::exception& failure) {
      std::fprintf(stderr, "CUDA failed on %s: %s\n", arguments[i], failure.what());
    }
  }
}
