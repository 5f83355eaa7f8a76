// What every workload uses: arrays with the same contents as Data.java gives, and launch shapes.
#pragma once

#include <cmath>
#include <cub/cub.cuh>
#include <functional>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

inline void check(cudaError_t error) {
  if (error != cudaSuccess) throw std::runtime_error(cudaGetErrorString(error));
}

inline int noise(unsigned seed, unsigned index) {
  unsigned bits = index * 0x9E3779B9u + seed * 0x7F4A7C15u;
  bits = (bits ^ bits >> 16) * 0x85EBCA6Bu;
  bits = (bits ^ bits >> 13) * 0xC2B2AE35u;
  return bits >> 8;
}

template <class T>
struct Array {
  T* address;
  size_t length;

  operator T*() const { return address; }
  size_t bytes() const { return length * sizeof(T); }
  void clear() const { check(cudaMemsetAsync(address, 0, bytes())); }
  void upload(const T* from) const { check(cudaMemcpy(address, from, bytes(), cudaMemcpyDefault)); }
  void download(T* to) const { check(cudaMemcpy(to, address, bytes(), cudaMemcpyDefault)); }

  T first() const {
    T value;
    Array{address, 1}.download(&value);
    return value;
  }
};

class Data {
 public:
  ~Data() {
    for (void* address : allocated) cudaFree(address);
  }

  template <class T>
  Array<T> zeros(size_t length) {
    Array<T> array{nullptr, length};
    check(cudaMalloc(&array.address, array.bytes()));
    allocated.push_back(array.address);
    array.clear();
    return array;
  }

  template <class T>
  Array<T> of(const std::vector<T>& values) {
    Array<T> array = zeros<T>(values.size());
    array.upload(values.data());
    return array;
  }

  template <class T, class Element>
  static std::vector<T> tabulate(size_t length, Element element) {
    std::vector<T> values(length);
    for (size_t i = 0; i < length; i++) values[i] = element(i);
    return values;
  }

  template <class T>
  std::vector<T> plain(size_t length) {
    return tabulate<T>(length, [seed = ++seeds](int i) { return noise(seed, i) * 0x1p-24f - 0.5f; });
  }

  Array<float> floats(size_t length) { return of(plain<float>(length)); }
  Array<double> doubles(size_t length) { return of(plain<double>(length)); }

  Array<int> ints(size_t length, int bound) {
    return of(tabulate<int>(length, [=, seed = ++seeds](int i) { return noise(seed, i) % bound; }));
  }

  Array<unsigned char> bytes(size_t length) {
    return of(tabulate<unsigned char>(length, [seed = ++seeds](int i) { return noise(seed, i); }));
  }

  // Marks an array as one that counts towards magnitude().
  template <class T>
  Array<T> result(Array<T> array) {
    magnitudes.push_back([array] {
      std::vector<T> values(array.length);
      array.download(values.data());
      double sum = 0;
      for (T value : values) sum += std::abs(double(value));
      return sum;
    });
    return array;
  }

  // The sum of the results' absolute values, which the Java side compares with its own.
  double magnitude() const {
    double sum = 0;
    for (auto& magnitude : magnitudes) sum += magnitude();
    return sum;
  }

 private:
  std::vector<void*> allocated;
  std::vector<std::function<double()>> magnitudes;
  unsigned seeds = 0;
};

using Job = std::function<void()>;
using Setup = Job (*)(Data& data, int n);

inline std::map<std::string, Setup> workloads;

// Defines the function that makes a workload's arrays from `data`, for the size `n`, and returns its job.
#define WORKLOAD(function, name)                                   \
  Job function(Data& data, int n);                                 \
  const bool function##Listed = (workloads[name] = function, true); \
  Job function(Data& data, int n)

// One thread an iteration, as a CUDA programmer first writes it: kernel<<<LINE(n)>>>(...).
constexpr int BLOCK = 256;
#define LINE(count) ((count) + BLOCK - 1) / BLOCK, BLOCK
#define VOLUME(width, height, depth) dim3(((width) + 31) / 32, ((height) + 7) / 8, depth), dim3(32, 8)
#define PLANE(width, height) VOLUME(width, height, 1)

__device__ inline int threadX() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ inline int threadY() { return blockIdx.y * blockDim.y + threadIdx.y; }

// Adds every thread's value to `total`, with one atomic operation a block.
template <class T>
__device__ void accumulate(T* total, T value) {
  __shared__ typename cub::BlockReduce<T, BLOCK>::TempStorage storage;
  T sum = cub::BlockReduce<T, BLOCK>(storage).Sum(value);
  if (threadIdx.x == 0) atomicAdd(total, sum);
}
