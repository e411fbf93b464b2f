package io.dateline.hdfs.storage;

import static io.dateline.landing.storage.StorageException.opening;
import static io.dateline.landing.storage.StorageException.running;

import io.dateline.api.config.Secrets;
import io.dateline.landing.storage.ForeignFiles;
import io.dateline.landing.storage.Storage;
import io.dateline.landing.storage.StorageException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.CannotObtainBlockLengthException;
import org.apache.hadoop.hdfs.DistributedFileSystem;

/** HDFS. */
public final class HadoopStorage implements Storage {
  private final DistributedFileSystem fileSystem;
  private final Login login;
  private final HadoopStaging staging;
  private volatile boolean isProbed;

  private HadoopStorage(DistributedFileSystem fileSystem, Login login) {
    this.fileSystem = fileSystem;
    this.login = login;
    this.staging = new HadoopStaging(fileSystem);
  }

  public static HadoopStorage connect(URI cluster, Configuration configuration, Identity identity)
      throws IOException {
    Login login = Login.of(identity);
    return new HadoopStorage(
        login.calling(
            "connect to " + Secrets.redact(cluster.toString()),
            () -> {
              // Not FileSystem.get: Hadoop's shutdown hook would close it under the last
              // checkpoint.
              DistributedFileSystem fileSystem = new DistributedFileSystem();
              fileSystem.initialize(cluster, configuration);
              return fileSystem;
            }),
        login);
  }

  @Override
  public Output create(String path) throws IOException {
    return output(path, () -> staging.create(pathOf(path), FsPermission.getFileDefault()));
  }

  @Override
  public Output stage(String path, String targetDirectory) throws IOException {
    return output(path, () -> staging.stage(pathOf(path), pathOf(targetDirectory)));
  }

  @Override
  public void publish(String path, String target) throws IOException {
    Path file = pathOf(path);
    login.running(
        "publish " + locate(target), () -> staging.openUp(file, pathOf(target).getParent()));
    try {
      move(path, target);
    } catch (IOException e) {
      runAsUser(() -> staging.shutAgain(file));
      throw e;
    }
  }

  @Override
  public InputStream open(String path) throws IOException {
    return opening(locate(path), () -> login.run(() -> openRecovering(pathOf(path))));
  }

  /** One call to the NameNode, where opening a file that is being written asks a DataNode too. */
  @Override
  public boolean exists(String path) throws IOException {
    return login.calling(
        "look for " + locate(path),
        () -> {
          try {
            return fileSystem.getFileStatus(pathOf(path)).isFile();
          } catch (FileNotFoundException e) {
            return false;
          }
        });
  }

  @Override
  public List<String> list(String directory) throws IOException {
    return statusesIn(directory).stream().map(file -> file.getPath().getName()).toList();
  }

  @Override
  public Map<String, Long> lengths(String directory) throws IOException {
    return statusesIn(directory).stream()
        .filter(FileStatus::isFile)
        .collect(Collectors.toMap(file -> file.getPath().getName(), FileStatus::getLen));
  }

  @Override
  public long blockBytes() {
    return fileSystem.getDefaultBlockSize();
  }

  @Override
  public boolean nameExclusively(String path, String newPath) throws IOException {
    if (!isProbed) {
      NamingProbe.run(this, this::rename, path.substring(0, path.lastIndexOf('/')));
      isProbed = true;
    }
    return rename(path, newPath);
  }

  @Override
  public void move(String path, String target) throws IOException {
    Path from = pathOf(path);
    login.running(
        "publish " + locate(target),
        () -> {
          Path to = pathOf(target);
          // False stands for a missing source, a missing parent and an existing target alike.
          if (fileSystem.rename(from, to) || !fileSystem.exists(from)) {
            return;
          }
          fileSystem.mkdirs(to.getParent());
          if (!fileSystem.rename(from, to) && fileSystem.exists(from)) {
            throw new IOException("HDFS refused the rename; the NameNode's log says why");
          }
        });
  }

  @Override
  public long roomForOpenFiles() throws IOException {
    return login.calling(
        "read the free space of " + fileSystem.getUri(),
        () ->
            fileSystem.getStatus().getRemaining()
                / fileSystem.getDefaultBlockSize()
                / fileSystem.getDefaultReplication());
  }

  @Override
  public OptionalLong modifiedMillis(String path) throws IOException {
    return login.calling(
        "look at " + locate(path),
        () -> OptionalLong.of(fileSystem.getFileStatus(pathOf(path)).getModificationTime()));
  }

  @Override
  public boolean hasOwnClock() {
    return true;
  }

  @Override
  public boolean hasCheapListings() {
    return true;
  }

  @Override
  public void delete(String path) throws IOException {
    login.running("delete " + locate(path), () -> fileSystem.delete(pathOf(path), false));
  }

  @Override
  public Optional<ForeignFiles> foreignFiles() {
    return Optional.of(new HadoopForeignFiles(fileSystem, login));
  }

  @Override
  public void runAsUser(Work work) throws IOException {
    StorageException.Action action = work::run;
    login.run(action.asCall());
  }

  @Override
  public void close() throws IOException {
    fileSystem.close();
  }

  private List<FileStatus> statusesIn(String directory) throws IOException {
    return login.calling(
        "list " + locate(directory),
        () -> {
          try {
            return List.of(fileSystem.listStatus(pathOf(directory)));
          } catch (FileNotFoundException e) {
            return List.of();
          }
        });
  }

  private Output output(String path, StorageException.Call<FSDataOutputStream> creation)
      throws IOException {
    return new HadoopOutput(locate(path), login.calling("create " + locate(path), creation), login);
  }

  private boolean rename(String path, String newPath) throws IOException {
    return login.calling(
        "name " + locate(newPath), () -> fileSystem.rename(pathOf(path), pathOf(newPath)));
  }

  private InputStream openRecovering(Path file) throws IOException {
    try {
      return fileSystem.open(file);
    } catch (CannotObtainBlockLengthException e) {
      // A DataNode restarted under the file's writer. It is readable once HDFS has closed it.
      fileSystem.recoverLease(file);
      throw e;
    }
  }

  private String locate(String path) {
    return fileSystem.getUri() + path;
  }

  static Path pathOf(String path) {
    return new Path(null, null, path);
  }

  private record HadoopOutput(String location, FSDataOutputStream stream, Login login)
      implements Output {
    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      running("write " + location, () -> stream.write(bytes, offset, length));
    }

    @Override
    public void sync() throws IOException {
      login.running("sync " + location, stream::hsync);
    }

    @Override
    public void finish() throws IOException {
      // The file was created with syncBlock, so closing its last block syncs it.
      login.running("close " + location, stream::close);
    }

    @Override
    public void abandon() {
      try {
        stream.close();
      } catch (IOException | RuntimeException e) {
        // Nothing depends on the content any more.
      }
    }
  }
}
