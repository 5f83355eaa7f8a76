package dev.merapi.samples.llama;

/** The types of GGUF's metadata, in the order of their numbers. */
enum ValueType {
  UINT8,
  INT8,
  UINT16,
  INT16,
  UINT32,
  INT32,
  FLOAT32,
  BOOL,
  STRING,
  ARRAY,
  UINT64,
  INT64,
  FLOAT64
}
