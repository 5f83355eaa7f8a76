// The workloads of StencilNests.java: one kernel for each parallel loop nest.
#pragma once

#include "harness.cuh"

constexpr int STEPS = 10;
constexpr int WINDOW = 7;

__global__ void updateEy(float* ey, const float* hz, int n) {
  int i = threadY(), j = threadX(), at = i * n + j;
  if (i >= 1 && i < n && j < n) ey[at] -= 0.5f * (hz[at] - hz[at - n]);
}

__global__ void updateEx(float* ex, const float* hz, int n) {
  int i = threadY(), j = threadX(), at = i * n + j;
  if (i < n && j >= 1 && j < n) ex[at] -= 0.5f * (hz[at] - hz[at - 1]);
}

__global__ void updateHz(const float* ex, const float* ey, float* hz, int n) {
  int i = threadY(), j = threadX(), at = i * n + j;
  if (i < n - 1 && j < n - 1) hz[at] -= 0.7f * (ex[at + 1] - ex[at] + ey[at + n] - ey[at]);
}

WORKLOAD(fdtdJob, "fdtd-2d") {
  auto ex = data.floats(n * n), ey = data.floats(n * n), hz = data.result(data.floats(n * n));
  return [=] {
    for (int step = 0; step < STEPS; step++) {
      updateEy<<<PLANE(n, n)>>>(ey, hz, n);
      updateEx<<<PLANE(n, n)>>>(ex, hz, n);
      updateHz<<<PLANE(n, n)>>>(ex, ey, hz, n);
    }
  };
}

__global__ void diffuse(const double* in, double* out, int n) {
  int x = threadX(), y = threadY(), z = blockIdx.z + 1, at = (z * n + y) * n + x;
  if (x < 1 || y < 1 || x >= n - 1 || y >= n - 1) return;
  double around =
      in[at - 1] + in[at + 1] + in[at - n] + in[at + n] + in[at - n * n] + in[at + n * n];
  out[at] = in[at] + 0.125 * (around - 6 * in[at]);
}

WORKLOAD(heatJob, "heat-3d") {
  auto a = data.result(data.doubles(n * n * n)), b = data.doubles(n * n * n);
  return [=] {
    for (int step = 0; step < STEPS; step += 2) {
      diffuse<<<VOLUME(n, n, n - 2)>>>(a, b, n);
      diffuse<<<VOLUME(n, n, n - 2)>>>(b, a, n);
    }
  };
}

__global__ void convolve(const float* in, const float* weights, float* out, int n) {
  int x = threadX(), y = threadY();
  if (x > n - WINDOW || y > n - WINDOW) return;
  float sum = 0;
  for (int dy = 0; dy < WINDOW; dy++) {
    for (int dx = 0; dx < WINDOW; dx++) sum += weights[dy * WINDOW + dx] * in[(y + dy) * n + x + dx];
  }
  out[y * n + x] = sum;
}

WORKLOAD(convolveJob, "convolution-2d") {
  auto in = data.floats(n * n), weights = data.floats(WINDOW * WINDOW);
  auto out = data.result(data.zeros<float>(n * n));
  return [=] { convolve<<<PLANE(n, n)>>>(in, weights, out, n); };
}

__global__ void scale(const float* x, const float* bias, float* out, int n) {
  int i = threadX();
  if (i < n) out[i] = 1.5f * x[i] + bias[i];
}

__global__ void rectify(const float* in, float* out, int n) {
  int i = threadX();
  if (i < n) out[i] = fmaxf(in[i], 0);
}

__global__ void addSquare(const float* in, const float* x, float* out, int n) {
  int i = threadX();
  if (i < n) out[i] = in[i] * in[i] + x[i];
}

WORKLOAD(elementWiseJob, "element-wise") {
  auto x = data.floats(n), bias = data.floats(n), out = data.result(data.zeros<float>(n));
  auto scaled = data.zeros<float>(n), rectified = data.zeros<float>(n);
  return [=] {
    scale<<<LINE(n)>>>(x, bias, scaled, n);
    rectify<<<LINE(n)>>>(scaled, rectified, n);
    addSquare<<<LINE(n)>>>(rectified, x, out, n);
  };
}
