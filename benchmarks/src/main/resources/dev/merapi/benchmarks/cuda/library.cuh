// The workloads of Library.java, DataJobs.java and Transforms.java, by CUB, cuBLAS, cuSPARSE and cuFFT.
#pragma once

#include <cuda_fp16.h>
#include <dlfcn.h>
#include <library_types.h>
#include <thrust/iterator/counting_iterator.h>

#include "loops.cuh"

WORKLOAD(prefixSumJob, "prefix-sum") {
  int* values = data.result(data.ints(n, 16));
  return withScratch(data, [=](void* scratch, size_t& bytes) {
    return cub::DeviceScan::InclusiveSum(scratch, bytes, values, values, n);
  });
}

struct UpperHalf {
  __device__ bool operator()(int value) const { return value >= 8; }
};

WORKLOAD(filterJob, "filter") {
  int *values = data.ints(n, 16), *kept = data.result(data.zeros<int>(n)), *count = data.zeros<int>(1);
  return withScratch(data, [=](void* scratch, size_t& bytes) {
    return cub::DeviceSelect::If(scratch, bytes, values, kept, count, n, UpperHalf());
  });
}

inline unsigned sortKey(int i) { return noise(0, i) * 0x9E3779B9u; }

inline Job sortInto(Data& data, const int* keys, int* sorted, int n) {
  return withScratch(data, [=](void* scratch, size_t& bytes) {
    return cub::DeviceRadixSort::SortKeys(scratch, bytes, keys, sorted, n);
  });
}

WORKLOAD(sortJob, "sort") {
  auto keys = data.of(Data::tabulate<int>(n, sortKey));
  return sortInto(data, keys, data.result(data.zeros<int>(n)), n);
}

WORKLOAD(sortSkewedJob, "sort-skewed") {
  auto skewed = [](int i) { return sortKey(i) >> (sortKey(i) % 32 | 16); };
  auto keys = data.of(Data::tabulate<int>(n, skewed));
  return sortInto(data, keys, data.result(data.zeros<int>(n)), n);
}

WORKLOAD(sortPairsJob, "sort-pairs") {
  int *keys = data.of(Data::tabulate<int>(n, sortKey)), *sorted = data.result(data.zeros<int>(n));
  int* values = data.of(Data::tabulate<int>(n, [](int i) { return i; }));
  int* moved = data.result(data.zeros<int>(n));
  return withScratch(data, [=](void* scratch, size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, keys, sorted, values, moved, n);
  });
}

WORKLOAD(sortWithCopiesJob, "sort-with-copies") {
  auto hostKeys = Data::tabulate<int>(n, sortKey), hostSorted = hostKeys;
  auto keys = data.zeros<int>(n), sorted = data.result(data.zeros<int>(n));
  return [=, sort = sortInto(data, keys, sorted, n)]() mutable {
    keys.upload(hostKeys.data());
    sort();
    sorted.download(hostSorted.data());
  };
}

// A library is loaded when first used, so the other workloads build and start without it.
inline void* load(const std::string& name, int version) {
  std::string file = "lib" + name + ".so." + std::to_string(version);
  void* library = dlopen(file.c_str(), RTLD_NOW);
  if (!library) throw std::runtime_error("cannot load " + file);
  return library;
}

template <class... Arguments>
void call(void* library, const char* name, Arguments... arguments) {
  auto function = reinterpret_cast<int (*)(Arguments...)>(dlsym(library, name));
  if (!function || function(arguments...) != 0) throw std::runtime_error(name);
}

template <class... Arguments>
void callBlas(const char* name, Arguments... arguments) {
  static void* library = load("cublas", CUDART_VERSION / 1000);
  call(library, name, arguments...);
}

inline void* blas() {
  static void* handle;
  if (!handle) callBlas("cublasCreate_v2", &handle);
  return handle;
}

enum Operation { AS_IS, TRANSPOSED };
constexpr float ONE = 1, ZERO = 0;

WORKLOAD(gemvJob, "gemv") {
  float *a = data.floats(n * n), *x = data.floats(n), *y = data.result(data.zeros<float>(n));
  return [=] { callBlas("cublasSgemv_v2", blas(), TRANSPOSED, n, n, &ONE, a, n, x, 1, &ZERO, y, 1); };
}

// cuBLAS is column-major, so it gets the operands the other way round.
template <class T>
Job multiply(Data& data, cudaDataType type, int n, int columns) {
  T *a = data.of(data.plain<T>(n * n)), *b = data.of(data.plain<T>(n * columns));
  float* c = data.result(data.zeros<float>(n * columns));
  return [=] {
    callBlas("cublasSgemmEx", blas(), AS_IS, AS_IS, columns, n, n, &ONE, b, type, columns, a, type,
             n, &ZERO, c, CUDA_R_32F, columns);
  };
}

WORKLOAD(gemmJob, "gemm") { return multiply<float>(data, CUDA_R_32F, n, n); }

WORKLOAD(gemmGridJob, "gemm-grid") { return multiply<float>(data, CUDA_R_32F, n, n); }

WORKLOAD(gemmThinJob, "gemm-thin") { return multiply<float>(data, CUDA_R_32F, n, 16); }

WORKLOAD(gemmHalfJob, "gemm-half") { return multiply<__half>(data, CUDA_R_16F, n, n); }

// CUB has no selection, so the median and the top k take a sort.
WORKLOAD(medianJob, "median") {
  auto sorted = data.zeros<int>(n);
  data.result(Array<int>{sorted.address + n / 2, 1});
  return sortInto(data, data.of(Data::tabulate<int>(n, sortKey)), sorted, n);
}

constexpr int TOP = 10;

WORKLOAD(topKJob, "top-k") {
  auto sorted = data.zeros<int>(n);
  data.result(Array<int>{sorted.address + n - TOP, TOP});
  return sortInto(data, data.of(Data::tabulate<int>(n, sortKey)), sorted, n);
}

WORKLOAD(argSortJob, "arg-sort") {
  int *keys = data.of(Data::tabulate<int>(n, sortKey)), *sorted = data.zeros<int>(n);
  int* numbers = data.of(Data::tabulate<int>(n, [](int i) { return i; }));
  int* indices = data.result(data.zeros<int>(n));
  return withScratch(data, [=](void* scratch, size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, keys, sorted, numbers, indices, n);
  });
}

WORKLOAD(sortDescendingJob, "sort-descending") {
  int *keys = data.of(Data::tabulate<int>(n, sortKey)), *sorted = data.result(data.zeros<int>(n));
  return withScratch(data, [=](void* scratch, size_t& bytes) {
    return cub::DeviceRadixSort::SortKeysDescending(scratch, bytes, keys, sorted, n);
  });
}

WORKLOAD(filterIndicesJob, "filter-indices") {
  int *values = data.ints(n, 16), *indices = data.result(data.zeros<int>(n)), *count = data.zeros<int>(1);
  return withScratch(data, [=](void* scratch, size_t& bytes) {
    return cub::DeviceSelect::FlaggedIf(scratch, bytes, thrust::counting_iterator<int>(0), values,
                                        indices, count, n, UpperHalf());
  });
}

WORKLOAD(distinctJob, "distinct") {
  int *sorted = data.zeros<int>(n), *kept = data.result(data.zeros<int>(n)), *count = data.zeros<int>(1);
  Job sort = sortInto(data, data.of(Data::tabulate<int>(n, sortKey)), sorted, n);
  Job unique = withScratch(data, [=](void* scratch, size_t& bytes) {
    return cub::DeviceSelect::Unique(scratch, bytes, sorted, kept, count, n);
  });
  return [=] { sort(), unique(); };
}

struct Plus {
  __host__ __device__ int operator()(int a, int b) const { return a + b; }
};

WORKLOAD(reduceByKeyJob, "reduce-by-key") {
  int runs = (n - 1) / 100 + 1;
  int *keys = data.of(Data::tabulate<int>(n, [](int i) { return i / 100; })), *values = data.ints(n, 16);
  int *distinct = data.result(data.zeros<int>(runs)), *totals = data.result(data.zeros<int>(runs));
  int* count = data.zeros<int>(1);
  return withScratch(data, [=](void* scratch, size_t& bytes) {
    return cub::DeviceReduce::ReduceByKey(scratch, bytes, keys, distinct, values, totals, count, Plus(), n);
  });
}

WORKLOAD(sparseJob, "sparse") {
  constexpr int EACH = 32, INDEX_32 = 2, BASE_ZERO = 0, DEFAULT_METHOD = 0;
  static void* library = load("cusparse", 12);
  int* starts = data.of(Data::tabulate<int>(n + 1, [](int row) { return row * EACH; }));
  int* columns = data.ints(n * EACH, n);
  float *values = data.floats(n * EACH), *x = data.floats(n), *y = data.result(data.zeros<float>(n));
  void *handle, *matrix, *in, *out;
  int64_t rows = n;
  size_t bytes;
  call(library, "cusparseCreate", &handle);
  call(library, "cusparseCreateCsr", &matrix, rows, rows, rows * EACH, starts, columns, values,
       INDEX_32, INDEX_32, BASE_ZERO, CUDA_R_32F);
  call(library, "cusparseCreateDnVec", &in, rows, x, CUDA_R_32F);
  call(library, "cusparseCreateDnVec", &out, rows, y, CUDA_R_32F);
  auto multiply = [=](const char* name, void* last) {
    call(library, name, handle, AS_IS, &ONE, matrix, in, &ZERO, out, CUDA_R_32F, int(DEFAULT_METHOD), last);
  };
  multiply("cusparseSpMV_bufferSize", &bytes);
  char* scratch = data.zeros<char>(bytes + 1);
  return [=] { multiply("cusparseSpMV", scratch); };
}

template <class T>
Job transform(Data& data, int rows, int n, int elements) {
  constexpr bool SINGLE = sizeof(T) == sizeof(float);
  constexpr int COMPLEX_TO_COMPLEX = SINGLE ? 0x29 : 0x69, FORWARD = -1;
  static void* library = load("cufft", CUDART_VERSION / 1000 - 1);
  int count = std::max(1.0, std::min<double>(elements / rows / n, double(rows) * n * n));
  T* values = data.result(data.of(data.plain<T>(2 * rows * n * count)));
  int plan, sizes[] = {n, n}, *dense = nullptr;
  call(library, "cufftPlanMany", &plan, rows == 1 ? 1 : 2, &sizes[0], dense, 1, 0, dense, 1, 0,
       COMPLEX_TO_COMPLEX, count);
  return [=] {
    call(library, SINGLE ? "cufftExecC2C" : "cufftExecZ2Z", plan, values, values, FORWARD);
  };
}

WORKLOAD(fftJob, "fft") { return transform<float>(data, 1, n, 1 << 24); }

WORKLOAD(fftDoubleJob, "fft-double") { return transform<double>(data, 1, n, 1 << 23); }

WORKLOAD(fft2dJob, "fft-2d") { return transform<float>(data, n, n, 1 << 24); }

WORKLOAD(fft2dDoubleJob, "fft-2d-double") { return transform<double>(data, n, n, 1 << 23); }

WORKLOAD(fftSingleJob, "fft-single") { return transform<float>(data, 1, n, n); }
