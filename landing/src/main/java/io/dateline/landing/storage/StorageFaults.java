package io.dateline.landing.storage;

import io.dateline.api.metrics.Fault;
import java.util.regex.Pattern;

/** Types what Hadoop and the operating system throw. Only their own words are matched. */
public final class StorageFaults {
  private static final Pattern LOGIN =
      Pattern.compile(
          "SaslException|GSSException|KerberosAuthException|GSS initiate failed|Client cannot authenticate via|SIMPLE authentication is not enabled");
  private static final Pattern DENIED =
      Pattern.compile(
          "AccessControlException|AccessDeniedException|Permission denied|is not allowed to impersonate");
  private static final Pattern SAFE_MODE = Pattern.compile("SafeModeException|is in safe mode");
  private static final Pattern NO_SPACE =
      Pattern.compile(
          "QuotaExceededException|No space left on device|Disk quota exceeded|could only be (written|replicated) to");

  private StorageFaults() {}

  /** Whether a file system, or a server that uses one, says that rights are missing. */
  public static boolean isDenial(Throwable failure) {
    return of("", failure).code() == Fault.Code.STORAGE_DENIED
        || Fault.of(failure).code() == Fault.Code.OBJECT_STORE_DENIED;
  }

  static Fault of(String detail, Throwable failure) {
    StringBuilder chain = new StringBuilder();
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      // A remote exception has its class's name in this line, and a stack trace after it.
      chain.append(cause.toString().lines().findFirst().orElse("")).append('\n');
    }
    if (LOGIN.matcher(chain).find()) {
      return ofLogin(detail);
    }
    if (DENIED.matcher(chain).find()) {
      return Fault.of(Fault.Code.STORAGE_DENIED, detail, "hdfs.path", "hdfs.proxyUser");
    }
    if (SAFE_MODE.matcher(chain).find()) {
      return Fault.of(Fault.Code.SAFE_MODE, detail);
    }
    return NO_SPACE.matcher(chain).find()
        ? Fault.of(Fault.Code.NO_SPACE, detail, "hdfs.maxOpenFiles")
        : Fault.of(Fault.Code.STORAGE, detail, "hdfs.path");
  }

  public static Fault ofLogin(String detail) {
    return Fault.of(
        Fault.Code.STORAGE_LOGIN, detail, "hdfs.kerberosPrincipal", "hdfs.kerberosKeytab");
  }
}
