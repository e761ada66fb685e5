<u:BIF VERSION="0" xmlns:u="urn:example">
<u:HEADER><u:NAME>garden</u:NAME></u:HEADER>
<u:NETWORK>
<u:VARIABLES>
  <u:VAR NAME="A" TYPE="discrete" XPOS="40" YPOS="30"><u:STATENAME>a0</u:STATENAME><u:STATENAME>a1</u:STATENAME></u:VAR>
  <u:VAR NAME="B" TYPE="discrete"><u:STATENAME>b0</u:STATENAME><u:STATENAME>b1</u:STATENAME><u:STATENAME>b2</u:STATENAME></u:VAR>
  <u:VAR NAME="C" TYPE="discrete"><u:STATENAME>c0</u:STATENAME><u:STATENAME>c1</u:STATENAME></u:VAR>
</u:VARIABLES>
<u:POTENTIAL>
  <u:POT>
    <u:PRIVATE NAME="A"/><u:CONDSET></u:CONDSET>
    <u:DPIS>
      <u:DPI>0.3</u:DPI>
      <u:DPI>0.7</u:DPI>
    </u:DPIS>
  </u:POT>
  <u:POT>
    <u:PRIVATE NAME="B"/><u:CONDSET></u:CONDSET>
    <u:DPIS>
      <u:DPI>0.2</u:DPI>
      <u:DPI>0.5</u:DPI>
      <u:DPI>0.3</u:DPI>
    </u:DPIS>
  </u:POT>
  <u:POT>
    <u:PRIVATE NAME="C"/><u:CONDSET><u:CONDLEM NAME="A"/><u:CONDLEM NAME="B"/></u:CONDSET>
    <u:DPIS>
      <u:DPI>0.125</u:DPI>
      <u:DPI>0.875</u:DPI>
      <u:DPI>0.5</u:DPI>
      <u:DPI>0.5</u:DPI>
      <u:DPI>0.25</u:DPI>
      <u:DPI>0.75</u:DPI>
      <u:DPI>0.625</u:DPI>
      <u:DPI>0.375</u:DPI>
      <u:DPI>0.375</u:DPI>
      <u:DPI>0.625</u:DPI>
      <u:DPI>0.75</u:DPI>
      <u:DPI>0.25</u:DPI>
    </u:DPIS>
  </u:POT>
</u:POTENTIAL>
</u:NETWORK>
</u:BIF>
