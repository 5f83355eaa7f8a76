// The workloads of SampleKernels.java. Where the Java needs a reduced value, the host waits for it.
#pragma once

#include "matrices.cuh"

__global__ void startSolving(const double* b, double* x, double* residual, double* direction,
                             double* error, int n) {
  int i = threadX();
  if (i < n) {
    x[i] = 0;
    residual[i] = direction[i] = b[i];
  }
  accumulate(error, i < n ? b[i] * b[i] : 0);
}

__global__ void applyMatrix(const int* starts, const int* columns, const double* values,
                            const double* direction, double* product, double* curvature, int n) {
  int i = threadX();
  if (i < n) product[i] = sparseRow(starts, columns, values, direction, i);
  accumulate(curvature, i < n ? direction[i] * product[i] : 0);
}

__global__ void descend(double step, const double* direction, const double* product, double* x,
                        double* residual, double* error, int n) {
  int i = threadX();
  if (i < n) {
    x[i] += step * direction[i];
    residual[i] -= step * product[i];
  }
  accumulate(error, i < n ? residual[i] * residual[i] : 0);
}

__global__ void turnDirection(double turn, const double* residual, double* direction, int n) {
  int i = threadX();
  if (i < n) direction[i] = residual[i] + turn * direction[i];
}

WORKLOAD(conjugateGradientsJob, "conjugate-gradients") {
  int rows = n * n;
  std::vector<int> rowStarts{0}, entryColumns;
  std::vector<double> entries;
  for (int row = 0; row < rows; row++) {
    int left = row % n > 0 ? row - 1 : -1, right = row % n < n - 1 ? row + 1 : -1;
    for (int column : {row - n, left, row, right, row + n}) {
      if (column < 0 || column >= rows) continue;
      entryColumns.push_back(column);
      entries.push_back(column == row ? 4 : -1);
    }
    rowStarts.push_back(entries.size());
  }
  auto starts = data.of(rowStarts), columns = data.of(entryColumns);
  auto values = data.of(entries), b = data.doubles(rows), x = data.result(data.zeros<double>(rows));
  auto residual = data.zeros<double>(rows), direction = data.zeros<double>(rows);
  auto product = data.zeros<double>(rows), total = data.zeros<double>(1);
  return [=] {
    total.clear();
    startSolving<<<LINE(rows)>>>(b, x, residual, direction, total, rows);
    double error = total.first();
    for (int iteration = 0; iteration < 50 && error > 0; iteration++) {
      total.clear();
      applyMatrix<<<LINE(rows)>>>(starts, columns, values, direction, product, total, rows);
      double step = error / total.first();
      total.clear();
      descend<<<LINE(rows)>>>(step, direction, product, x, residual, total, rows);
      double nextError = total.first();
      turnDirection<<<LINE(rows)>>>(nextError / error, residual, direction, rows);
      error = nextError;
    }
  };
}

constexpr int DIMENSIONS = 8;
constexpr int CLUSTERS = 16;

__device__ int nearestCentre(const float* point, const float* centres) {
  int nearest = 0;
  float least = INFINITY;
  for (int centre = 0; centre < CLUSTERS; centre++) {
    float distance = 0;
    for (int axis = 0; axis < DIMENSIONS; axis++) {
      float gap = point[axis] - centres[centre * DIMENSIONS + axis];
      distance += gap * gap;
    }
    if (distance < least) {
      least = distance;
      nearest = centre;
    }
  }
  return nearest;
}

__global__ void assignPoints(const float* points, const float* centres, int* labels, float* sums,
                             int* members, int* moved, int n) {
  int point = threadX();
  bool hasMoved = false;
  if (point < n) {
    int label = nearestCentre(points + point * DIMENSIONS, centres);
    hasMoved = label != labels[point];
    labels[point] = label;
    atomicAdd(&members[label], 1);
    for (int axis = 0; axis < DIMENSIONS; axis++) {
      atomicAdd(&sums[label * DIMENSIONS + axis], points[point * DIMENSIONS + axis]);
    }
  }
  accumulate(moved, int(hasMoved));
}

__global__ void moveCentres(const float* sums, const int* members, float* centres) {
  int i = threadIdx.x;
  if (members[i / DIMENSIONS] > 0) centres[i] = sums[i] / members[i / DIMENSIONS];
}

WORKLOAD(kMeansJob, "k-means") {
  auto points = data.floats(DIMENSIONS * n);
  auto centres = data.result(data.zeros<float>(DIMENSIONS * CLUSTERS));
  auto sums = data.zeros<float>(centres.length);
  auto labels = data.zeros<int>(n), members = data.zeros<int>(CLUSTERS), moved = data.zeros<int>(1);
  return [=] {
    labels.clear();
    centres.upload(points);
    int iterations = 0;
    do {
      sums.clear();
      members.clear();
      moved.clear();
      assignPoints<<<LINE(n)>>>(points, centres, labels, sums, members, moved, n);
      moveCentres<<<1, centres.length>>>(sums, members, centres);
    } while (moved.first() > 0 && ++iterations < 10);
  };
}

// One block for each row.
__global__ void softmax(const float* scores, float* probabilities, int columns) {
  using Reduction = cub::BlockReduce<float, BLOCK>;
  __shared__ Reduction::TempStorage storage;
  __shared__ float highest, total;
  scores += blockIdx.x * columns;
  probabilities += blockIdx.x * columns;

  float mine = -INFINITY;
  for (int i = threadIdx.x; i < columns; i += BLOCK) mine = fmaxf(mine, scores[i]);
  mine = Reduction(storage).Reduce(mine, [](float a, float b) { return fmaxf(a, b); });
  if (threadIdx.x == 0) highest = mine;
  __syncthreads();

  mine = 0;
  for (int i = threadIdx.x; i < columns; i += BLOCK) mine += expf(scores[i] - highest);
  mine = Reduction(storage).Sum(mine);
  if (threadIdx.x == 0) total = mine;
  __syncthreads();

  for (int i = threadIdx.x; i < columns; i += BLOCK) {
    probabilities[i] = expf(scores[i] - highest) / total;
  }
}

WORKLOAD(softmaxJob, "softmax") {
  auto scores = data.floats(n * n), probabilities = data.result(data.zeros<float>(n * n));
  return [=] { softmax<<<n, BLOCK>>>(scores, probabilities, n); };
}

__global__ void periodogram(const double* times, const double* values, int count, double lowest,
                            double step, double* powers, int frequencies) {
  int k = threadX();
  if (k >= frequencies) return;
  double angular = 2 * M_PI * (lowest + k * step);
  double valueCos = 0, valueSin = 0, cosCos = 0, cosSin = 0;
  for (int i = 0; i < count; i++) {
    double cosine = cos(angular * times[i]), sine = sin(angular * times[i]);
    valueCos += values[i] * cosine;
    valueSin += values[i] * sine;
    cosCos += cosine * cosine;
    cosSin += cosine * sine;
  }
  double sinSin = count - cosCos, determinant = cosCos * sinSin - cosSin * cosSin;
  double fit = sinSin * valueCos * valueCos + cosCos * valueSin * valueSin -
               2 * cosSin * valueCos * valueSin;
  powers[k] = determinant > 1e-9 * count * count ? fit / determinant : 0;
}

WORKLOAD(lombScargleJob, "lomb-scargle") {
  auto times = data.doubles(500), values = data.doubles(500);
  auto powers = data.result(data.zeros<double>(n));
  return [=] { periodogram<<<LINE(n)>>>(times, values, times.length, 1, 0.1, powers, n); };
}
