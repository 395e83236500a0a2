CREATE TABLE letters
(
    `time` DateTime64(3, 'UTC'),
    `table` String,
    `code` Int32,
    `message` String,
    `record` String
)
ENGINE = MergeTree
ORDER BY (`table`, time)
SETTINGS non_replicated_deduplication_window = 1000, index_granularity = 8192
COMMENT 'Flinkhouse dead letters, format 1';
INSERT INTO letters (`time`, `table`, `code`, `message`, `record`) VALUES ('2027-01-04 13:29:46.221', 'shop.t4', 0, 'Cannot write 1099511627776 to column amount (Int32) of shop.t4: the range is -2147483648 to 2147483647.', '{"id":5000,"name":"large","amount":1099511627776}'), ('2027-01-04 13:29:46.360', 'shop.t4', 469, 'Cannot write a row to shop.t4. ClickHouse at http://127.0.0.1:18962 answered: Code: 469. DB::Exception: Constraint `c` for table shop.t4 (2c9a9b03-51d5-4bdf-afa3-9e367e97cf66) is violated at row 61. Expression: (amount >= 0). Column values: amount = -1. (VIOLATED_CONSTRAINT) (version 26.7.2.1)  (queryId= 4f20461c-7270-4ef8-b0ce-c7b01eb0714a-2)', '{"id":5001,"name":"negative","amount":-1}');
