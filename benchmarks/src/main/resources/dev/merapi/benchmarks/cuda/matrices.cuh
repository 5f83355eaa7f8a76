// The workloads of MatrixNests.java: one kernel for each parallel loop nest.
#pragma once

#include "loops.cuh"

__global__ void scaledProduct(const float* a, const float* b, float* out, int n) {
  int i = threadY(), j = threadX();
  if (i < n && j < n) out[i * n + j] = 1.5f * rowTimesColumn(a, b, n, i, j);
}

__global__ void addProduct(const float* a, const float* b, float* out, int n) {
  int i = threadY(), j = threadX();
  if (i < n && j < n) out[i * n + j] = 0.5f * out[i * n + j] + rowTimesColumn(a, b, n, i, j);
}

WORKLOAD(twoProductsJob, "2mm") {
  auto a = data.floats(n * n), b = data.floats(n * n), c = data.floats(n * n);
  auto d = data.result(data.floats(n * n)), ab = data.zeros<float>(n * n);
  return [=] {
    scaledProduct<<<PLANE(n, n)>>>(a, b, ab, n);
    addProduct<<<PLANE(n, n)>>>(ab, c, d, n);
  };
}

__global__ void syrk(const double* a, double* c, int n) {
  int i = threadY(), j = threadX();
  if (i >= n || j > i) return;
  double sum = 0;
  for (int k = 0; k < n; k++) sum += a[i * n + k] * a[j * n + k];
  c[i * n + j] = 0.5 * c[i * n + j] + 1.5 * sum;
}

WORKLOAD(syrkJob, "syrk") {
  auto a = data.doubles(n * n), c = data.result(data.doubles(n * n));
  return [=] { syrk<<<PLANE(n, n)>>>(a, c, n); };
}

__global__ void columnMeans(const double* samples, double* means, int n) {
  int j = threadX();
  if (j >= n) return;
  double sum = 0;
  for (int k = 0; k < n; k++) sum += samples[k * n + j];
  means[j] = sum / n;
}

__global__ void covariance(const double* samples, const double* means, double* out, int n) {
  int i = threadY(), j = threadX();
  if (i >= n || j >= n) return;
  double sum = 0;
  for (int k = 0; k < n; k++) {
    sum += (samples[k * n + i] - means[i]) * (samples[k * n + j] - means[j]);
  }
  out[i * n + j] = sum / (n - 1);
}

WORKLOAD(covarianceJob, "covariance") {
  auto samples = data.doubles(n * n), out = data.result(data.zeros<double>(n * n));
  auto means = data.zeros<double>(n);
  return [=] {
    columnMeans<<<LINE(n)>>>(samples, means, n);
    covariance<<<PLANE(n, n)>>>(samples, means, out, n);
  };
}

__global__ void timesVector(const float* a, const float* x, float* y, int n) {
  int i = threadX();
  if (i >= n) return;
  float sum = 0;
  for (int j = 0; j < n; j++) sum += a[i * n + j] * x[j];
  y[i] = sum;
}

__global__ void transposedTimesVector(const float* a, const float* x, float* y, int n) {
  int j = threadX();
  if (j >= n) return;
  float sum = 0;
  for (int i = 0; i < n; i++) sum += a[i * n + j] * x[i];
  y[j] = sum;
}

WORKLOAD(ataxJob, "atax") {
  auto a = data.floats(n * n), x = data.floats(n), y = data.result(data.zeros<float>(n));
  auto ax = data.zeros<float>(n);
  return [=] {
    timesVector<<<LINE(n)>>>(a, x, ax, n);
    transposedTimesVector<<<LINE(n)>>>(a, ax, y, n);
  };
}

__global__ void directPaths(const int* lengths, int* paths, int count) {
  int i = threadX();
  if (i < count) paths[i] = lengths[i] + 1;
}

__global__ void takeDetours(int* paths, int n, int k) {
  int i = threadY(), j = threadX();
  if (i >= n || j >= n) return;
  int detour = paths[i * n + k] + paths[k * n + j];
  if (detour < paths[i * n + j]) paths[i * n + j] = detour;
}

WORKLOAD(floydWarshallJob, "floyd-warshall") {
  auto lengths = data.ints(n * n, 10000), paths = data.result(data.zeros<int>(n * n));
  return [=] {
    directPaths<<<LINE(n * n)>>>(lengths, paths, n * n);
    for (int k = 0; k < n; k++) takeDetours<<<PLANE(n, n)>>>(paths, n, k);
  };
}

__global__ void transpose(const int* in, int* out, int n) {
  int i = threadY(), j = threadX();
  if (i < n && j < n) out[j * n + i] = in[i * n + j];
}

WORKLOAD(transposeJob, "transpose") {
  auto in = data.ints(n * n, 1 << 24), out = data.result(data.zeros<int>(n * n));
  return [=] { transpose<<<PLANE(n, n)>>>(in, out, n); };
}

__global__ void distances(const float* p, const float* q, float* out, int n) {
  constexpr int features = 64;
  int i = threadY(), j = threadX();
  if (i >= n || j >= n) return;
  float sum = 0;
  for (int k = 0; k < features; k++) {
    float gap = p[i * features + k] - q[j * features + k];
    sum += gap * gap;
  }
  out[i * n + j] = sqrtf(sum);
}

WORKLOAD(distancesJob, "distances") {
  auto p = data.floats(n * 64), q = data.floats(n * 64), out = data.result(data.zeros<float>(n * n));
  return [=] { distances<<<PLANE(n, n)>>>(p, q, out, n); };
}

template <class T>
__device__ T sparseRow(const int* starts, const int* columns, const T* values, const T* x, int row) {
  T sum = 0;
  for (int entry = starts[row]; entry < starts[row + 1]; entry++) {
    sum += values[entry] * x[columns[entry]];
  }
  return sum;
}

__global__ void spmv(const int* starts, const int* columns, const float* values, const float* x,
                     float* y, int n) {
  int row = threadX();
  if (row < n) y[row] = sparseRow(starts, columns, values, x, row);
}

WORKLOAD(spmvJob, "spmv") {
  auto starts = data.of(Data::tabulate<int>(n + 1, [](int i) { return 16 * i + noise(0, i) % 8; }));
  auto columns = data.of(
      Data::tabulate<int>(16 * n + 8, [n](int i) { return (i / 16 + noise(0, i) % 512) % n; }));
  auto values = data.floats(columns.length), x = data.floats(n);
  auto y = data.result(data.zeros<float>(n));
  return [=] { spmv<<<LINE(n)>>>(starts, columns, values, x, y, n); };
}

__global__ void minPlus(const int* a, const int* b, int* c, int n) {
  int i = threadY(), j = threadX();
  if (i >= n || j >= n) return;
  int least = INT_MAX;
  for (int k = 0; k < n; k++) least = min(least, a[i * n + k] + b[k * n + j]);
  c[i * n + j] = least;
}

WORKLOAD(minPlusJob, "min-plus") {
  auto a = data.ints(n * n, 10000), b = data.ints(n * n, 10000);
  auto c = data.result(data.zeros<int>(n * n));
  return [=] { minPlus<<<PLANE(n, n)>>>(a, b, c, n); };
}

__global__ void batchedProduct(const float* a, const float* b, float* c) {
  int i = threadY(), j = threadX(), start = blockIdx.z * 32 * 32;
  c[start + i * 32 + j] = rowTimesColumn(a + start, b + start, 32, i, j);
}

WORKLOAD(batchedProductJob, "batched-product") {
  auto a = data.floats(n * 32 * 32), b = data.floats(n * 32 * 32);
  auto c = data.result(data.zeros<float>(n * 32 * 32));
  return [=] { batchedProduct<<<VOLUME(32, 32, n)>>>(a, b, c); };
}

__global__ void gesummv(const double* a, const double* b, const double* x, double* y, int n) {
  int i = threadX();
  if (i >= n) return;
  double ax = 0, bx = 0;
  for (int j = 0; j < n; j++) {
    ax += a[i * n + j] * x[j];
    bx += b[i * n + j] * x[j];
  }
  y[i] = 1.5 * ax + 0.5 * bx;
}

WORKLOAD(gesummvJob, "gesummv") {
  auto a = data.doubles(n * n), b = data.doubles(n * n), x = data.doubles(n);
  auto y = data.result(data.zeros<double>(n));
  return [=] { gesummv<<<LINE(n)>>>(a, b, x, y, n); };
}

__global__ void addIdentity(const double* a, double* factors, int n) {
  int i = threadY(), j = threadX();
  if (i < n && j < n) factors[i * n + j] = a[i * n + j] + (i == j ? n : 0);
}

__global__ void divideColumn(double* factors, int n, int k) {
  int i = k + 1 + threadX();
  if (i < n) factors[i * n + k] /= factors[k * n + k];
}

__global__ void eliminate(double* factors, int n, int k) {
  int i = k + 1 + threadY(), j = k + 1 + threadX();
  if (i < n && j < n) factors[i * n + j] -= factors[i * n + k] * factors[k * n + j];
}

WORKLOAD(luJob, "lu") {
  auto a = data.doubles(n * n), factors = data.result(data.zeros<double>(n * n));
  return [=] {
    addIdentity<<<PLANE(n, n)>>>(a, factors, n);
    for (int k = 0; k < n - 1; k++) {
      divideColumn<<<LINE(n - 1 - k)>>>(factors, n, k);
      eliminate<<<PLANE(n - 1 - k, n - 1 - k)>>>(factors, n, k);
    }
  };
}
