<?xml version="1.0" encoding="UTF-8"?>
<BIF VERSION="0.3">
<NETWORK>
<NAME>Every &quot;feature&quot; of a variable; node {1}</NAME>
<PROPERTY>notes = About the network: variable data : 低</PROPERTY>
<PROPERTY>bneditor = 1</PROPERTY>
<PROPERTY>bneditor_notes = ['0bdb7a0c','About the ~006eetwork: ~0076ariable data ~003d ~4f4e']</PROPERTY>
<PROPERTY>bneditor_properties = ['0d4cbb29',[['bif','version 1.0',''],['xdsl','@numsamples','500']]]</PROPERTY>
<PROPERTY>bneditor_captions = ['0d4cbb29',[['A ~003ccaption~003e~000ain two lines',[5.125,300]]]]</PROPERTY>
<PROPERTY>bneditor_scenarios = ['0d4cbb29',[['Plain',[['Fever','is',['yes'],[]],['~00c2ge ~0028years~0029','is',['~003c5'],[]]]],['Every kind ~2713',[['a~0022~003b ~007d','is',['~003d1+1~000a~d83d~de00'],[]],['~00c2ge ~0028years~0029','not',['~226565'],[]],['X1','likelihood',['off','on'],[0.2,0.9]],['X2','do',['on'],[]]]],['Empty',[]]]]</PROPERTY>
<VARIABLE TYPE="nature">
  <NAME>Fever</NAME>
  <OUTCOME>yes</OUTCOME>
  <OUTCOME>no</OUTCOME>
  <PROPERTY>position = (10.25, -3.5)</PROPERTY>
  <PROPERTY>label = High fever</PROPERTY>
  <PROPERTY>colour = #ffcc00</PROPERTY>
  <PROPERTY>bneditor_properties = ['0d4cbb29',[['net','HR_Group','~00220~0022']]]</PROPERTY>
  <PROPERTY>bneditor_arcs = [['~00c2ge ~0028years~0029',true,null]]</PROPERTY>
  <PROPERTY>bneditor_noisymax = [[[0,1,0.5,0.5,0.75,0.25],[0.5,0.5,0,1]],[0.25,0.75],[0,1]]</PROPERTY>
</VARIABLE>
<VARIABLE TYPE="nature">
  <NAME>Âge (years)</NAME>
  <OUTCOME>&lt;5</OUTCOME>
  <OUTCOME>5 to 65</OUTCOME>
  <OUTCOME>≥65</OUTCOME>
  <PROPERTY>position = (200, 40)</PROPERTY>
  <PROPERTY>notes = a : b; // 100%&#13;&#10;&#9;node two </PROPERTY>
  <PROPERTY>bneditor_notes = ['f43a992e','a ~003d b~003b ~002f~002f 100~0025~000d~000a~0009~006eode two ']</PROPERTY>
  <PROPERTY>bneditor_compact = true</PROPERTY>
  <PROPERTY>bneditor_bounds = ['f5f7c981',[[-Infinity,5],[5,65],[65,Infinity]]]</PROPERTY>
</VARIABLE>
<VARIABLE TYPE="nature">
  <NAME>a&quot;; }</NAME>
  <OUTCOME>&lt;b&gt;x&lt;/b&gt;</OUTCOME>
  <OUTCOME>=1+1&#10;😀</OUTCOME>
  <PROPERTY>label =  a&quot;; } </PROPERTY>
  <PROPERTY>bneditor_name = ['a9297de3',' a~0022~003b ~007d~0001 ']</PROPERTY>
</VARIABLE>
<VARIABLE TYPE="nature">
  <NAME>X1</NAME>
  <OUTCOME>off</OUTCOME>
  <OUTCOME>on</OUTCOME>
  <PROPERTY>label = probability of &quot;states&quot; : {x}</PROPERTY>
  <PROPERTY>notes = Plain notes, né.</PROPERTY>
  <PROPERTY>bneditor_label = ['f0385342','~0070robability of ~0022states~0022 ~003d ~007bx~007d']</PROPERTY>
  <PROPERTY>bneditor_arcs = [['Fever',false,0.75]]</PROPERTY>
  <PROPERTY>bneditor_plate = ['1d59854a',['X',[['t',1]]]]</PROPERTY>
  <PROPERTY>bneditor_tie = ['05a90127','step']</PROPERTY>
  <PROPERTY>bneditor_counts = ['05a90127',[[8,0,1.5,7],[1]]]</PROPERTY>
</VARIABLE>
<VARIABLE TYPE="nature">
  <NAME>X2</NAME>
  <OUTCOME>off</OUTCOME>
  <OUTCOME>on</OUTCOME>
  <PROPERTY>bneditor_plate = ['3674d689',['X',[['t',2]]]]</PROPERTY>
  <PROPERTY>bneditor_tie = ['3dd6f978','step']</PROPERTY>
  <PROPERTY>bneditor_counts = ['3dd6f978',[[8,0,1.5,7],[1]]]</PROPERTY>
</VARIABLE>
<VARIABLE TYPE="nature">
  <NAME>Gate</NAME>
  <OUTCOME>shut</OUTCOME>
  <OUTCOME>open</OUTCOME>
  <PROPERTY>cost = 3</PROPERTY>
  <PROPERTY>bneditor_deterministic = true</PROPERTY>
</VARIABLE>
<VARIABLE TYPE="nature">
  <NAME>Later</NAME>
  <OUTCOME>a</OUTCOME>
  <OUTCOME>b</OUTCOME>
  <PROPERTY>bneditor_unfilled = ['c040838e',[[0,1],[2,3]]]</PROPERTY>
</VARIABLE>
<DEFINITION>
  <FOR>Fever</FOR>
  <GIVEN>Âge (years)</GIVEN>
  <GIVEN>a&quot;; }</GIVEN>
  <TABLE>
    0.625 0.375
    0.25 0.75
    0.8125 0.1875
    0.625 0.375
    0.90625 0.09375
    0.8125 0.1875
  </TABLE>
</DEFINITION>
<DEFINITION>
  <FOR>Âge (years)</FOR>
  <TABLE>
    0.1 0.7 0.2
  </TABLE>
</DEFINITION>
<DEFINITION>
  <FOR>a&quot;; }</FOR>
  <TABLE>
    0.5 0.5
  </TABLE>
</DEFINITION>
<DEFINITION>
  <FOR>X1</FOR>
  <GIVEN>Fever</GIVEN>
  <TABLE>
    0.9 0.1
    0.2 0.8
  </TABLE>
</DEFINITION>
<DEFINITION>
  <FOR>X2</FOR>
  <GIVEN>X1</GIVEN>
  <TABLE>
    0.9 0.1
    0.2 0.8
  </TABLE>
</DEFINITION>
<DEFINITION>
  <FOR>Gate</FOR>
  <GIVEN>X2</GIVEN>
  <TABLE>
    0.0 1.0
    1.0 0.0
  </TABLE>
</DEFINITION>
<DEFINITION>
  <FOR>Later</FOR>
  <GIVEN>Âge (years)</GIVEN>
  <TABLE>
    0.5 0.5
    0.25 0.75
    0.5 0.5
  </TABLE>
</DEFINITION>
</NETWORK>
</BIF>
