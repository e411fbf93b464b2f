package io.dateline.acceptance;

import static io.dateline.acceptance.Traffic.TODAY;
import static io.dateline.acceptance.Traffic.YESTERDAY;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.dateline.testkit.ChildProcess;
import io.dateline.testkit.LandedFile;
import io.dateline.testkit.LandedTree;
import java.io.IOException;
import java.security.PrivilegedExceptionAction;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.AclEntry;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.FileInputFormat;
import org.apache.hadoop.mapred.InputSplit;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapred.TextInputFormat;
import org.apache.hadoop.security.UserGroupInformation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Scenarios.class)
class PermissionsIT {
  private static final String USER = "unprivileged";
  private static final String PRIVATE = "rw-------";

  @Test
  void keepsOtherDaysFlowingWhileOneIsUnwritable(Scenario scenario) throws Exception {
    Feed feed = scenario.feed(Traffic.aroundMidnight());
    AgentConfig config = scenario.config().sink("hdfs.rollCount", 500);
    Output output = scenario.output(config);
    FileSystem hdfs = output.fileSystem();
    hdfs.mkdirs(output.directory(YESTERDAY));
    hdfs.setOwner(output.published().root(), USER, null);
    feed.startFlowing();

    RunningAgent agent = scenario.launch().env("HADOOP_USER_NAME", USER).agent(config);
    agent.awaitLog("Permission denied");
    assertThat(agent.log().lines())
        .anyMatch(
            line ->
                line.contains("Permission denied")
                    && line.contains(output.directory(YESTERDAY).toString()));
    long filesOfToday = output.filesByPartition().getOrDefault(TODAY, 0L);
    agent.awaitUntil(
        "publishing today",
        () -> output.filesByPartition().getOrDefault(TODAY, 0L) > filesOfToday + 1);
    assertThat(output.filesByPartition()).doesNotContainKey(YESTERDAY);

    // With no new events, only the agent's own retries can publish the files.
    feed.stopFlowing();
    agent.awaitCaughtUp(scenario.group(), feed);
    hdfs.setOwner(output.directory(YESTERDAY), USER, null);
    agent.awaitLog("no longer has files that are held up");
    assertThat(output.filesByPartition()).containsKey(YESTERDAY);
    agent.stop();
    output.assertExact(feed.checker());
  }

  @Test
  void publishesAsIfInPlaceAndKeepsTheRestToItself(Scenario scenario) throws Exception {
    Feed feed =
        scenario.feed(
            Traffic.aroundMidnight().spoiling(id -> id == 5, id -> "secret".getBytes(UTF_8)));
    AgentConfig config = scenario.config();
    Output output = scenario.output(config);
    FileSystem hdfs = output.fileSystem();
    Path root = output.published().root();
    hdfs.mkdirs(output.directory(YESTERDAY));
    hdfs.mkdirs(output.directory(TODAY));
    hdfs.setOwner(root, USER, null);
    // The agent is no member of this group, so it cannot give a file to it.
    hdfs.setOwner(output.directory(YESTERDAY), USER, "analysts");
    hdfs.setOwner(output.directory(TODAY), USER, null);
    hdfs.modifyAclEntries(
        output.directory(TODAY),
        AclEntry.parseAclSpec("default:user:reader:r-x,default:other::---", true));
    feed.send(600);

    RunningAgent crashing =
        scenario.launch().env("HADOOP_USER_NAME", USER).agent(config.withShortSession());
    crashing.awaitCaughtUp(scenario.group(), feed);
    assertThat(modesOf(hdfs, new Path(root, "_dateline/*/_staging/*")))
        .hasSize(4)
        .containsOnly(PRIVATE);
    assertThat(rowsForAReader(scenario, root + "/*/*")).isEmpty();
    assertThat(filesForSpark(hdfs, root)).isEmpty();
    ChildProcess status =
        scenario
            .launch()
            .env("HADOOP_USER_NAME", "reader")
            .command("status", "-f", config.writeTo(scenario.dir()).toString());
    assertThat(status.awaitExit(Scenario.PATIENCE)).as(status.output()).isZero();
    crashing.kill();
    feed.send(600);
    scenario.launch().env("HADOOP_USER_NAME", USER).agent(config).finish(scenario.group(), feed);

    output.assertExactBesideQuarantine(feed.checker());
    assertThat(modesOf(hdfs, new Path(root, "_quarantine/*"))).containsExactly(PRIVATE);
    assertThat(rowsForAReader(scenario, root + "/*/*"))
        .hasSize(1199)
        .noneMatch(row -> row.contains("quarantine"));
    assertThat(filesForSpark(hdfs, root))
        .containsExactlyInAnyOrderElementsOf(
            output.published().files().stream().map(LandedFile::path).toList());
    FileSystem asAgent = scenario.own(FileSystem.newInstance(hdfs.getUri(), hdfs.getConf(), USER));
    for (LandedFile file : output.published().files()) {
      Path inPlace = file.path().suffix(".in-place");
      asAgent.create(inPlace).close();
      assertThat(accessTo(hdfs, file.path())).as("%s", file).isEqualTo(accessTo(hdfs, inPlace));
    }
  }

  private static List<String> modesOf(FileSystem hdfs, Path glob) throws IOException {
    return Stream.of(hdfs.globStatus(glob)).map(file -> file.getPermission().toString()).toList();
  }

  private static String accessTo(FileSystem hdfs, Path file) throws IOException {
    return hdfs.getFileStatus(file).getPermission() + " " + hdfs.getAclStatus(file);
  }

  /** Spark takes whatever {@code ROOT/*} matches, and passes over hidden names only below that. */
  private static List<Path> filesForSpark(FileSystem hdfs, Path root) throws IOException {
    List<Path> files = new ArrayList<>();
    for (FileStatus match : hdfs.globStatus(new Path(root, "*"))) {
      for (LandedFile file : new LandedTree(hdfs, match.getPath()).files()) {
        if (hdfs.getFileStatus(file.path()).getLen() > 0) {
          files.add(file.path());
        }
      }
    }
    return files;
  }

  /** What a MapReduce job of another user reads. */
  private static List<String> rowsForAReader(Scenario scenario, String glob) throws Exception {
    JobConf job = new JobConf(scenario.hdfs().configuration());
    PrivilegedExceptionAction<List<String>> read =
        () -> {
          FileInputFormat.setInputPaths(job, glob);
          TextInputFormat format = new TextInputFormat();
          format.configure(job);
          List<String> rows = new ArrayList<>();
          for (InputSplit split : format.getSplits(job, 1)) {
            try (var lines = format.getRecordReader(split, job, Reporter.NULL)) {
              for (Text row = new Text(); lines.next(new LongWritable(), row); ) {
                rows.add(row.toString());
              }
            }
          }
          return rows;
        };
    return UserGroupInformation.createRemoteUser("reader").doAs(read);
  }
}
