package io.dateline.parquet;

import io.dateline.parquet.write.ParquetWriter;

/** What one Parquet file is written with. */
record FileParts(
    ParquetWriter.Options options,
    Bodies bodies,
    TableColumns table,
    Spool spool,
    RescueReport rescues,
    RowGroupPermits permits) {}
