<?xml version="1.0"?>
<!DOCTYPE BIF [
  <!ELEMENT BIF (NETWORK)*>
]>
<BIF VERSION="0.3" xmlns="urn:example">
<NETWORK>
<NAME>garden</NAME>
<VARIABLE TYPE="nature">
  <NAME>A</NAME><OUTCOME>a0</OUTCOME><OUTCOME>a1</OUTCOME>
  <PROPERTY>position = (40,30)</PROPERTY>
</VARIABLE>
<variable><name> B </name><outcome>b0</outcome><outcome>b1</outcome><outcome>b2</outcome></variable>
<VARIABLE><NAME>C</NAME><OUTCOME>c0</OUTCOME><OUTCOME>c1</OUTCOME></VARIABLE>
<DEFINITION><FOR>A</FOR><TABLE>0.3 0.7</TABLE></DEFINITION>
<DEFINITION><FOR>B</FOR><TABLE>0.2 0.5 0.3</TABLE></DEFINITION>
<DEFINITION>
  <FOR>C</FOR><GIVEN>A</GIVEN><GIVEN>B</GIVEN>
  <TABLE>
    0.125 0.875 0.25 0.75 0.375 0.625 <!-- A is a0 -->
    0.5 0.5 0.625 0.375 0.75 0.25
  </TABLE>
</DEFINITION>
</NETWORK>
</BIF>
