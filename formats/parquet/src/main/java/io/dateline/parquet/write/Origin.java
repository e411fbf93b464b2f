package io.dateline.parquet.write;

/**
 * What a row says of its event, beside the body.
 *
 * @param kafkaPartition {@link #NOT_FROM_KAFKA} if unknown, like the offset
 */
public record Origin(int kafkaPartition, long kafkaOffset, long timeMillis) {
  public static final int NOT_FROM_KAFKA = -1;
  static final Origin UNKNOWN = new Origin(NOT_FROM_KAFKA, NOT_FROM_KAFKA, 0);
}
