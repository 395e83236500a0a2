<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>io.flinkhouse</groupId>
  <artifactId>flinkhouse-compat-postgres-cdc</artifactId>
  <version>0</version>
  <packaging>pom</packaging>
  <description>The class path of Flink CDC's PostgreSQL connector in the version -Dcdc.version, for compat/postgres.</description>

  <dependencies>
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-connector-postgres-cdc</artifactId>
      <version>${cdc.version}</version>
    </dependency>
  </dependencies>
</project>
