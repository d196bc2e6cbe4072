<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>journey</groupId>
  <artifactId>neo4j-jars</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <dependencies>
    <!-- GPLv3, so it stays a separate process. -->
    <dependency>
      <groupId>org.neo4j</groupId>
      <artifactId>neo4j</artifactId>
      <version>${server.version}</version>
    </dependency>
  </dependencies>
</project>
