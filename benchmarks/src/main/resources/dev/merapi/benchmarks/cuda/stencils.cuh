// The workloads of StencilNests.java: one kernel for each parallel loop nest.
#pragma once

#include "harness.cuh"

constexpr int STEPS = 10;
constexpr int WINDOW = 7;
constexpr int CHANNELS = 32;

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

__global__ void fir(const float* signal, const float* taps, int tapCount, float* out, int n) {
  int i = threadX();
  if (i >= n) return;
  float sum = 0;
  for (int tap = 0; tap < tapCount; tap++) sum += taps[tap] * signal[i + tap];
  out[i] = sum;
}

WORKLOAD(firJob, "fir") {
  auto signal = data.floats(n + 62), taps = data.floats(63), out = data.result(data.zeros<float>(n));
  return [=] { fir<<<LINE(n)>>>(signal, taps, taps.length, out, n); };
}

__global__ void life(const int* cells, int* next, int n) {
  int x = threadX(), y = threadY();
  if (x >= n || y >= n) return;
  int alive = 0;
  for (int dy = -1; dy <= 1; dy++) {
    for (int dx = -1; dx <= 1; dx++) alive += cells[(y + dy + n) % n * n + (x + dx + n) % n];
  }
  next[y * n + x] = alive == 3 ? 1 : alive == 4 ? cells[y * n + x] : 0;
}

WORKLOAD(lifeJob, "life") {
  auto cells = data.ints(n * n, 2), next = data.result(data.zeros<int>(n * n));
  return [=] { life<<<PLANE(n, n)>>>(cells, next, n); };
}

__global__ void maxPool(const float* in, float* out, int n) {
  int x = threadX(), y = threadY(), at = 4 * y * n + 2 * x;
  if (x >= n || y >= n) return;
  out[y * n + x] = fmaxf(fmaxf(in[at], in[at + 1]), fmaxf(in[at + 2 * n], in[at + 2 * n + 1]));
}

WORKLOAD(maxPoolJob, "max-pool") {
  auto in = data.floats(4 * n * n), out = data.result(data.zeros<float>(n * n));
  return [=] { maxPool<<<PLANE(n, n)>>>(in, out, n); };
}

__global__ void layer(const float* in, const float* filters, float* out, int n) {
  int x = threadX(), y = threadY(), filter = blockIdx.z;
  if (x >= n || y >= n) return;
  float sum = 0;
  for (int channel = 0; channel < CHANNELS; channel++) {
    for (int tap = 0; tap < 9; tap++) {
      sum += filters[(filter * CHANNELS + channel) * 9 + tap] *
             in[(channel * (n + 2) + y + tap / 3) * (n + 2) + x + tap % 3];
    }
  }
  out[(filter * n + y) * n + x] = fmaxf(sum, 0);
}

WORKLOAD(layerJob, "convolution-layer") {
  auto in = data.floats(CHANNELS * (n + 2) * (n + 2));
  auto filters = data.floats(CHANNELS * CHANNELS * 9);
  auto out = data.result(data.zeros<float>(CHANNELS * n * n));
  return [=] { layer<<<VOLUME(n, n, CHANNELS)>>>(in, filters, out, n); };
}
