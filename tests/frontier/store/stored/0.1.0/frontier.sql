BEGIN TRANSACTION;
CREATE TABLE hosts (name TEXT PRIMARY KEY, state TEXT NOT NULL);
INSERT INTO "hosts" VALUES('old.test','{"name": "old.test", "lanes": {"0/": [0, 1, 1.0], "7/": [1, 0, 0], "2/": [4, 3, 1.0], "5/0/0/": [1, 0, 0], "1/": [0, 1, 1.0], "deep 2": [1, 0, 0]}, "leases": {"http://old.test/hangs": [1798691467.5386498, "2/", ["http://old.test/hangs", 0, 2, 1, 0, 0, 0, false]]}, "is_seed": true, "ready_at": 1798691437.5886497, "robots_expire_at": {"http": 1798777836.423564}, "recent_shapes": [2407249858, 3883226228, 1712853751]}');
CREATE TABLE places (name TEXT PRIMARY KEY, due REAL NOT NULL, score REAL NOT NULL) WITHOUT ROWID;
INSERT INTO "places" VALUES('old.test',1.79869146753864979744e+09,0.392);
CREATE TABLE queue (
    host TEXT, lane TEXT, number INTEGER, entry TEXT NOT NULL, PRIMARY KEY (host, lane, number)
) WITHOUT ROWID;
INSERT INTO "queue" VALUES('old.test','2/',6,'["http://old.test/promoted", 0, 2, 1, 0, 0, 0, false]');
INSERT INTO "queue" VALUES('old.test','2/',8,'["http://old.test/waits", 0, 2, 1, 0, 0, 0, false]');
INSERT INTO "queue" VALUES('old.test','2/',9,'["http://old.test/private", 0, 2, 1, 0, 0, 0, false]');
INSERT INTO "queue" VALUES('old.test','2/',10,'["http://old.test/broken", 0, 2, 1, 0, 0, 1, true]');
INSERT INTO "queue" VALUES('old.test','5/0/0/',7,'["http://old.test/2019/01/", 0, 5, 1, 0, 0, 0, false]');
INSERT INTO "queue" VALUES('old.test','7/',2,'["http://old.test/sitemap.xml", 1, 7, 1, 0, 0, 0, false]');
INSERT INTO "queue" VALUES('old.test','deep 2',12,'["http://old.test/deep", 0, 2, 2, 0, 0, 0, false]');
CREATE TABLE robots (origin TEXT PRIMARY KEY, rules TEXT NOT NULL);
INSERT INTO "robots" VALUES('http://old.test','User-agent: *
Disallow: /private');
CREATE TABLE seen (key INTEGER PRIMARY KEY, mark INTEGER NOT NULL);
INSERT INTO "seen" VALUES(17962989021799097,4);
INSERT INTO "seen" VALUES(83834634788236949,4);
INSERT INTO "seen" VALUES(149785826022204231,4);
INSERT INTO "seen" VALUES(178854608628410579,6);
INSERT INTO "seen" VALUES(355167359109664285,2);
INSERT INTO "seen" VALUES(661185794358821275,6);
INSERT INTO "seen" VALUES(681336808676810501,4);
INSERT INTO "seen" VALUES(960816971443785245,6);
INSERT INTO "seen" VALUES(1038915548077635386,6);
INSERT INTO "seen" VALUES(1087245870207787226,8);
CREATE TABLE sites (name TEXT PRIMARY KEY) WITHOUT ROWID;
INSERT INTO "sites" VALUES('old.test');
CREATE INDEX line ON places (due, score DESC);
COMMIT;
PRAGMA user_version = 1;
