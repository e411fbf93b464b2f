package io.dateline.parquet.write;

import io.dateline.parquet.json.JsonTape;

/**
 * What one row is made of.
 *
 * @param isLogLine whether its strings are a regex's groups, which may as well be numbers
 */
public record Row(JsonTape json, boolean isLogLine, Origin origin) {}
