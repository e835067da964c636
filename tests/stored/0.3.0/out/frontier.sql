BEGIN TRANSACTION;
CREATE TABLE gates (name TEXT PRIMARY KEY, state TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO "gates" VALUES('upgrade','[{},[]]');
CREATE TABLE lanes (
    origin TEXT, lane INTEGER, position REAL, key INTEGER, PRIMARY KEY (origin, lane, position, key)
) WITHOUT ROWID;
INSERT INTO "lanes" VALUES('http://old.test',3,4.0,12759012491801815);
CREATE TABLE notes (name TEXT PRIMARY KEY, note TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO "notes" VALUES('options','{"refresh": null, "render": false, "pdf": false, "focus": true, "delay": 0.0, "discover": false, "include": [], "exclude": [], "max_pages_per_host": null, "follow_traps": false, "follow_nofollow": false, "max_depth": 1, "max_time": 80.0, "concurrency": 32, "host_concurrency": 8, "obey_robots": true, "robots_agent": "langfilter", "sockets": 13291}');
INSERT INTO "notes" VALUES('size','1');
INSERT INTO "notes" VALUES('version','3');
CREATE TABLE origins (name TEXT PRIMARY KEY, state TEXT NOT NULL);
INSERT INTO "origins" VALUES('http://old.test','["http://old.test",{"lanes":[[0,"/",0,0,1,1.0,0,0],[6,"/",0,0,0,0,0,0],[2,"/",0,0,1,0.3,0,0],[40,"",0,1,0,0,0,0]],"patterns":{"/*":[0,true,2407249858]},"pushed":4,"pages":2,"is_seed":true},{"served_at":1798749317.893,"answered_at":1798749317.8964584,"is_prompt":true,"ready_at":1798749317.8964584,"robots_expire_at":1798835717.7446575,"reservations_read_at":1798749317.7497036},{},{"has_texts":true,"controls":[[842867232301537731,1712853751],[560862383497408690,2407249858]],"repeats":{"1712853751":[1,[842867232301537731],false],"2407249858":[1,[560862383497408690],false]},"is_probed":true}]');
CREATE TABLE robots (origin TEXT PRIMARY KEY, rules TEXT NOT NULL);
INSERT INTO "robots" VALUES('http://old.test','');
INSERT INTO "robots" VALUES('http://old.test/.well-known/tdmrep.json','');
CREATE TABLE scope (site TEXT PRIMARY KEY) WITHOUT ROWID;
INSERT INTO "scope" VALUES('old.test');
CREATE TABLE turns (origin TEXT PRIMARY KEY, due REAL, priority REAL) WITHOUT ROWID;
CREATE TABLE urls (key INTEGER PRIMARY KEY, entry TEXT NOT NULL);
INSERT INTO "urls" VALUES(12759012491801815,'[3,"http://old.test/2",12759012491801815,0,2,2,"http://old.test/1",2,0,0,0,0,0,false,1,3,4]');
INSERT INTO "urls" VALUES(149785826022204231,'[3,"http://old.test/sitemap.xml",149785826022204231,1,6,1,"",null,0,0,0,0,0,false,0,1,0,false,true,1798749317.8964584,"missing","sitemap",0,false,0,"","","","",false,false,"none"]');
INSERT INTO "urls" VALUES(560862383497408690,'[3,"http://old.test/1",560862383497408690,0,2,1,"http://old.test/0",0,0,0,0,0,0,false,0,2,0,false,true,1798749317.892158,"kept","",1,false,0,"","","","",false,true,"c052a25159636c20 html 0.0",2407249858,110]');
INSERT INTO "urls" VALUES(842867232301537731,'[3,"http://old.test/0",842867232301537731,0,0,0,"",null,0,0,0,0,0,false,0,0,0,false,true,1798749317.8790863,"kept","",1,false,0,"","","","",false,true,"0d11f7fbd96403bf html 0.0",1712853751,110]');
CREATE INDEX turns_in_order ON turns (due, priority);
COMMIT;
PRAGMA user_version = 3;
