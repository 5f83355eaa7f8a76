// The workloads of Launches.java and PlainLoops.java. The sum and the histogram are CUB's.
#pragma once

#include "harness.cuh"

__global__ void saxpy(float a, const float* x, float* y, int n) {
  int i = threadX();
  if (i < n) y[i] = a * x[i] + y[i];
}

WORKLOAD(saxpyJob, "saxpy") {
  auto x = data.floats(n), y = data.result(data.floats(n));
  return [=] { saxpy<<<LINE(n)>>>(0.5f, x, y, n); };
}

WORKLOAD(launchJob, "launch-and-wait") { return saxpyJob(data, n); }

WORKLOAD(chainedJob, "chained-in-kernel") {
  return [n, launch = saxpyJob(data, 1024)] {
    for (int i = 0; i < n; i++) launch();
  };
}

WORKLOAD(submitJob, "chained-submit") { return chainedJob(data, n); }

WORKLOAD(saxpyWithCopiesJob, "saxpy-with-copies") {
  auto hostX = data.plain<float>(n), hostY = data.plain<float>(n);
  auto x = data.zeros<float>(n), y = data.result(data.zeros<float>(n));
  return [=]() mutable {
    x.upload(hostX.data());
    y.upload(hostY.data());
    saxpy<<<LINE(n)>>>(0.5f, x, y, n);
    y.download(hostY.data());
  };
}

// Binds a CUB algorithm to the scratch memory that it asks for.
template <class Algorithm>
Job withScratch(Data& data, Algorithm algorithm) {
  size_t bytes = 0;
  check(algorithm(nullptr, bytes));
  char* scratch = data.zeros<char>(bytes);
  return [=]() mutable { check(algorithm(scratch, bytes)); };
}

WORKLOAD(sumJob, "sum") {
  float *x = data.floats(n), *sum = data.result(data.zeros<float>(1));
  return withScratch(data, [=](void* scratch, size_t& bytes) {
    return cub::DeviceReduce::Sum(scratch, bytes, x, sum, n);
  });
}

WORKLOAD(histogramJob, "histogram") {
  unsigned char* pixels = data.bytes(n);
  int* bins = data.result(data.zeros<int>(256));
  return withScratch(data, [=](void* scratch, size_t& bytes) {
    return cub::DeviceHistogram::HistogramEven(scratch, bytes, pixels, bins, 257, 0, 256, n);
  });
}

__global__ void jacobi(const float* in, float* out, int n) {
  int x = threadX(), y = threadY(), i = y * n + x;
  if (x < 1 || y < 1 || x >= n - 1 || y >= n - 1) return;
  out[i] = 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
}

WORKLOAD(jacobiJob, "jacobi") {
  auto in = data.floats(n * n), out = data.result(data.zeros<float>(n * n));
  return [=] { jacobi<<<PLANE(n, n)>>>(in, out, n); };
}

__device__ float normalCdf(float d) {
  float k = 1 / (1 + 0.2316419f * fabsf(d));
  float series =
      0.31938154f + k * (-0.35656378f + k * (1.7814779f + k * (-1.8212559f + k * 1.3302745f)));
  float tail = 0.3989423f * expf(-0.5f * d * d) * k * series;
  return d > 0 ? 1 - tail : tail;
}

__global__ void blackScholes(const float* random, float* calls, float* puts, int n) {
  int i = threadX();
  if (i >= n) return;
  float r = random[i] + 0.5f;
  float spot = 10 + 90 * r;
  float strike = 100 - 80 * r;
  float years = 1 + 9 * r;
  float rate = 0.02f;
  float volatility = 0.3f;
  float spread = volatility * sqrtf(years);
  float drift = (rate + 0.5f * volatility * volatility) * years;
  float d1 = (logf(spot / strike) + drift) / spread;
  float discounted = strike * expf(-rate * years);
  float n1 = normalCdf(d1);
  float n2 = normalCdf(d1 - spread);
  calls[i] = spot * n1 - discounted * n2;
  puts[i] = discounted * (1 - n2) - spot * (1 - n1);
}

WORKLOAD(blackScholesJob, "black-scholes") {
  auto random = data.floats(n);
  auto calls = data.result(data.zeros<float>(n)), puts = data.result(data.zeros<float>(n));
  return [=] { blackScholes<<<LINE(n)>>>(random, calls, puts, n); };
}

__global__ void mandelbrot(int* out, int n) {
  int x = threadX(), y = threadY();
  if (x >= n || y >= n) return;
  float cr = -2.f + 3.f * x / n;
  float ci = -1.5f + 3.f * y / n;
  float zr = 0, zi = 0;
  int steps = 0;
  for (; steps < 1000 && zr * zr + zi * zi <= 4.f; steps++) {
    float next = zr * zr - zi * zi + cr;
    zi = 2.f * zr * zi + ci;
    zr = next;
  }
  out[y * n + x] = steps;
}

WORKLOAD(mandelbrotJob, "mandelbrot") {
  auto out = data.result(data.zeros<int>(n * n));
  // Square blocks, because neighbouring points take about as many steps.
  int blocks = (n + 15) / 16;
  return [=] { mandelbrot<<<dim3(blocks, blocks), dim3(16, 16)>>>(out, n); };
}

__global__ void nBody(const float* bodies, float* forces, int n) {
  int i = threadX();
  if (i >= n) return;
  float x = bodies[4 * i], y = bodies[4 * i + 1], z = bodies[4 * i + 2];
  float fx = 0, fy = 0, fz = 0;
  for (int j = 0; j < n; j++) {
    float dx = bodies[4 * j] - x;
    float dy = bodies[4 * j + 1] - y;
    float dz = bodies[4 * j + 2] - z;
    float inverse = 1 / sqrtf(dx * dx + dy * dy + dz * dz + 0.01f);
    float strength = bodies[4 * j + 3] * inverse * inverse * inverse;
    fx += dx * strength;
    fy += dy * strength;
    fz += dz * strength;
  }
  forces[4 * i] = fx;
  forces[4 * i + 1] = fy;
  forces[4 * i + 2] = fz;
}

WORKLOAD(nBodyJob, "n-body") {
  auto bodies = data.floats(4 * n), forces = data.result(data.zeros<float>(4 * n));
  // Smaller blocks, so that so few threads still reach every multiprocessor.
  return [=] { nBody<<<(n + 127) / 128, 128>>>(bodies, forces, n); };
}

__device__ inline float rowTimesColumn(const float* a, const float* b, int n, int i, int j) {
  float sum = 0;
  for (int k = 0; k < n; k++) sum += a[i * n + k] * b[k * n + j];
  return sum;
}

__global__ void matmul(const float* a, const float* b, float* c, int n) {
  int i = threadY(), j = threadX();
  if (i < n && j < n) c[i * n + j] = rowTimesColumn(a, b, n, i, j);
}

WORKLOAD(matmulJob, "matmul") {
  auto a = data.floats(n * n), b = data.floats(n * n), c = data.result(data.zeros<float>(n * n));
  return [=] { matmul<<<PLANE(n, n)>>>(a, b, c, n); };
}
